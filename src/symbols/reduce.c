/* Removes debug information, optimization and extra GPU architectures from a compile command. */
#include "symbols/reduce.h"

#include "command/edit.h"
#include "symbols/units.h"

#include <limits.h>
#include <stdlib.h>

/* Warnings that come from the compiler's parser, and so do not depend on optimization. */
#define FRONT_END_WARNINGS                                                                         \
    "implicit* *-pointer-types int-conversion *-prototypes missing-declarations "                  \
    "declaration-after-statement old-style-* format-security format format=1 return-type vla "     \
    "undef pointer-* shadow* switch* unused-variable unused-parameter unused-function "            \
    "sign-compare deprecated* *-qualifiers cast-* non-virtual-dtor overloaded-virtual reorder "    \
    "write-strings date-time unknown-* nested-externs missing-braces parentheses* empty-body"

/* For what has no id of its own: a warning's name, a value, or an option behind -Xclang. */
static bool has_option(Arena *arena, const CommandLine *line, const char *patterns)
{
    vec_each (argument, &line->arguments)
        if (argument->tool != TOOL_LINKER && argument->id != OPT_FILE &&
            name_matches(argument_text(arena, argument), patterns))
            return true;
    return false;
}

static bool optimizer_warnings_are_errors(Arena *arena, const CommandLine *line)
{
    bool has_all = false;
    vec_each (argument, &line->arguments) {
        const char *text = argument_text(arena, argument), *name = str_after(text, "-Werror=");
        if (argument->tool == TOOL_NVCC) {
            has_all |= name_matches(text, "-*Werror*all-warnings*");
        } else if (name && !name_matches(name, FRONT_END_WARNINGS)) {
            return true;
        } else if (str_among(text, "-Werror -Wno-error")) {
            has_all = str_eq(text, "-Werror");
        }
    }
    return has_all;
}

/*
 * A precompiled header is valid for only one optimization level, link-time optimization hides
 * symbols, and -Ofast defines the macros of -ffast-math.
 */
static bool needs_its_optimization(Arena *arena, const CommandLine *line)
{
    return optimizer_warnings_are_errors(arena, line) || command_find(line, OPT_LTO) ||
           command_find(line, OPT_PRECOMPILED_HEADER) ||
           has_option(arena, line, "-Ofast *-include-pch") ||
           (command_find(line, OPT_FORCED_INCLUDE) && has_option(arena, line, "-Winvalid-pch"));
}

/* Returns true if LINE writes dumps or intermediate files, which a reduction could change. */
static bool has_side_outputs(const CommandLine *line)
{
    vec_each (argument, &line->arguments)
        if (argument->traits & TRAIT_SIDE_OUTPUT && !(argument->traits & TRAIT_DEPENDENCIES))
            return true;
    return false;
}

/* Returns true if LINE's driver can compile an empty file with only these OPTIONS. */
static bool driver_accepts(Memo *probes, const ExecContext *exec, const CommandLine *line,
                           Strings options)
{
    Arena *arena = exec->arena;
    const bool is_fortran =
        line->sources.len && source_language(line->sources.at[0]) == LANGUAGE_FORTRAN;
    Strings argv = strings_of(arena, command_driver(line), "-c", "-x", is_fortran ? "f95" : "c",
                              "/dev/null", "-o", "/dev/null");
    const Argument *host_compiler = command_find(line, OPT_HOST_COMPILER);
    if (host_compiler && host_compiler->value)
        vec_push(arena, &argv, str_format(arena, "-ccbin=%s", host_compiler->value));
    if (command_find(line, OPT_FORWARD_TO_COMPILER))
        vec_push(arena, &argv, "-forward-unknown-to-host-compiler");
    strings_append(arena, &argv, &options);
    const char *key = strings_join(arena, &argv, "\n");
    pthread_mutex_lock(&probes->lock);
    bool *answer = map_get(&probes->results, key);
    if (!answer) {
        answer = memo_add(probes, key, bool);
        Outcome outcome;
        Error ignored; /* the original command will hit the same error */
        *answer = exec_run(exec, argv, &outcome, &ignored) && !outcome.status;
    }
    const bool is_accepted = *answer;
    pthread_mutex_unlock(&probes->lock);
    return is_accepted;
}

const char *architecture_options(Arena *arena, const CommandLine *line)
{
    Strings values = command_values(arena, line, OPT_ARCHITECTURE);
    strings_sort_unique(&values);
    return strings_join(arena, &values, " ");
}

/*
 * Orders -gencode values by preference, lowest first. The oldest architecture is best, since it has
 * the fewest features. Machine code beats PTX, since it also runs ptxas.
 */
static unsigned long rank_of_gencode(const char *value)
{
    const char *number = strstr(value, "compute_");
    return number ? 2 * strtoul(number + strlen("compute_"), NULL, 10) + !strstr(value, "sm_")
                  : ULONG_MAX;
}

/*
 * Sets KEPT to the one architecture option to keep, or to NULL for nvcc's default, which is its
 * oldest. Returns false if LINE has only one architecture, or if the oldest has features that later
 * ones lack, as compute_90a does.
 */
static bool choose_architecture(const CommandLine *line, const Argument **kept)
{
    size_t count = 0;
    *kept = NULL;
    vec_each (argument, &line->arguments) {
        if (argument->id != OPT_ARCHITECTURE || !argument->value)
            continue;
        if (str_among(argument->value, "all all-major")) {
            *kept = NULL;
            return true;
        }
        if (!strstr(argument->value, "arch=")) /* -arch or -code, and not -gencode */
            return false;
        count++;
        if (!*kept || rank_of_gencode(argument->value) < rank_of_gencode((*kept)->value))
            *kept = argument;
    }
    return count > 1 && !name_matches((*kept)->value, "*_[0-9]*[0-9][af]*");
}

/* Adds OPTION, which is meant for TOOL, if LINE's driver accepts it. Returns false otherwise. */
static bool try_option(Memo *probes, const ExecContext *exec, const CommandLine *line,
                       ReducedCommand *command, Tool tool, const char *option)
{
    Arena *arena = exec->arena;
    const Arguments added = arguments_for(arena, line, tool, strings_of(arena, option));
    if (!driver_accepts(probes, exec, line, arguments_words(arena, line, &added)))
        return false;
    vec_each (argument, &added)
        vec_push(arena, &command->arguments, *argument);
    return true;
}

/* Returns the REDUCED_* flag that removes ARGUMENT, or 0. */
static unsigned reduction_of(const Argument *argument, const Argument *kept_architecture)
{
    switch (argument->id) {
    case OPT_ARCHITECTURE:
        return argument != kept_architecture ? REDUCED_ARCHITECTURES : 0;
    case OPT_DEBUG_INFO:
        return REDUCED_DEBUG;
    case OPT_OPTIMIZE:
        return argument->value && str_eq(argument->value, "0") ? 0 : REDUCED_OPTIMIZATION;
    default:
        return 0;
    }
}

ReducedCommand reduce_command(Memo *probes, const ExecContext *exec, const CommandLine *line,
                              unsigned allowed)
{
    Arena *arena = exec->arena;
    const ReducedCommand unchanged = {.arguments = line->arguments};
    const Argument *kept_architecture = NULL;
    if (has_side_outputs(line))
        return unchanged;
    if (needs_its_optimization(arena, line))
        allowed &= ~(unsigned)REDUCED_OPTIMIZATION;
    if (line->tool != TOOL_NVCC || !choose_architecture(line, &kept_architecture))
        allowed &= ~(unsigned)REDUCED_ARCHITECTURES;
    ReducedCommand command = {0};
    Strings removed = {0};
    vec_each (argument, &line->arguments) {
        const unsigned reduction = reduction_of(argument, kept_architecture) & allowed;
        const Strings words = reduction ? argument_words(arena, line, argument) : (Strings){0};
        strings_append(arena, &removed, &words);
        if (!reduction)
            vec_push(arena, &command.arguments, *argument);
        command.reductions |= reduction;
    }
    if (removed.len && !driver_accepts(probes, exec, line, removed))
        return unchanged;
    if (line->tool == TOOL_NVCC && allowed & REDUCED_OPTIMIZATION &&
        !command_find(line, OPT_DEVICE_DEBUG) && !command_find(line, OPT_FAST_COMPILE) &&
        !has_option(arena, line, "*lto_*") &&
        try_option(probes, exec, line, &command, TOOL_NVCC, "--Ofast-compile=max"))
        command.reductions |= REDUCED_OPTIMIZATION;
    /* Resolving the paths of system headers accounts for two thirds of GCC's system calls. */
    if (line->sources.len && source_language(line->sources.at[0]) != LANGUAGE_FORTRAN)
        try_option(probes, exec, line, &command, TOOL_COMPILER, "-fno-canonical-system-headers");
    return command;
}
