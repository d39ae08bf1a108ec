#include "symbols/reduce.h"

#include "command/edit.h"
#include "symbols/units.h"

#include <limits.h>
#include <stdlib.h>

#define DEBUG_OPTIONS                                                                              \
    "-g -g[0-3] -ggdb* -gdwarf* -gsplit-dwarf -gline-tables-only -lineinfo --generate-line-info "  \
    "--debug"
#define OPTIMIZATION_OPTIONS "-O -O[0-9sgz]* -Ofast -O?[0-9] --optimize*"

/* Warnings that the parser gives, so that optimisation makes no difference to them. */
#define FRONT_END_WARNINGS                                                                         \
    "implicit* *-pointer-types int-conversion *-prototypes missing-declarations "                  \
    "declaration-after-statement old-style-* format-security format format=1 return-type vla "     \
    "undef pointer-* shadow* switch* unused-variable unused-parameter unused-function "            \
    "sign-compare deprecated* *-qualifiers cast-* non-virtual-dtor overloaded-virtual reorder "    \
    "write-strings date-time unknown-* nested-externs missing-braces parentheses* empty-body"

static bool is_compiler_option(Arena *arena, const Argument *argument, const char *patterns)
{
    return argument->tool != TOOL_LINKER && argument->id != OPT_FILE &&
           name_matches(argument_text(arena, argument), patterns);
}

static bool has_option(Arena *arena, const CommandLine *line, const char *patterns)
{
    vec_each (argument, &line->arguments)
        if (is_compiler_option(arena, argument, patterns))
            return true;
    return false;
}

static bool has_errors_of_optimizer(Arena *arena, const CommandLine *line)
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

/* A precompiled header is good for one level only, and link-time optimisation hides symbols. */
static bool needs_its_optimization(Arena *arena, const CommandLine *line)
{
    return has_errors_of_optimizer(arena, line) ||
           has_option(arena, line, "-flto* -include-pch* *-include-pch -dlto --dlink-time-opt") ||
           (has_option(arena, line, "-Winvalid-pch") && has_option(arena, line, "-include*"));
}

/* Whether LINE's driver succeeds with OPTIONS alone, on no input. */
static bool driver_accepts(DriverProbes *probes, const CommandSetting *setting,
                           const CommandLine *line, Strings options)
{
    Arena *arena = setting->arena;
    Strings argv = strings_of(arena, command_driver(line));
    const Argument *host_compiler = command_find(line, OPT_HOST_COMPILER);
    if (host_compiler && host_compiler->value)
        vec_push(arena, &argv, str_format(arena, "-ccbin=%s", host_compiler->value));
    strings_append(arena, &argv, &options);
    const char *key = strings_join(arena, &argv, "\n");
    pthread_mutex_lock(&probes->lock);
    bool *answer = map_get(&probes->answers, key);
    if (!answer) {
        answer = map_obtain(probes->arena, &probes->answers, str_copy(probes->arena, key), bool);
        *answer = setting_succeeds(setting, argv);
    }
    const bool is_accepted = *answer;
    pthread_mutex_unlock(&probes->lock);
    return is_accepted;
}

static Strings architecture_words(Arena *arena, const CommandLine *line)
{
    Strings words = {0};
    vec_each (argument, &line->arguments) {
        const Strings own =
            argument->id == OPT_ARCHITECTURE ? argument_words(arena, line, argument) : (Strings){0};
        strings_append(arena, &words, &own);
    }
    return words;
}

const char *architecture_options(Arena *arena, const CommandLine *line)
{
    Strings values = command_values(arena, line, OPT_ARCHITECTURE);
    strings_sort_unique(&values);
    return strings_join(arena, &values, " ");
}

static bool nvcc_plans_with(DriverProbes *probes, const CommandSetting *setting,
                            const CommandLine *line, Strings options)
{
    const Strings rest = strings_of(setting->arena, "--dryrun", "-x", "cu", "/dev/null");
    strings_append(setting->arena, &options, &rest);
    return driver_accepts(probes, setting, line, options);
}

/* The oldest has the fewest features. With machine code it also meets ptxas, so that comes first.
 */
static unsigned long rank_of_gencode(const char *value)
{
    const char *number = strstr(value, "compute_");
    return number ? 2 * strtoul(number + strlen("compute_"), NULL, 10) + !strstr(value, "sm_")
                  : ULONG_MAX;
}

/* False if LINE is for one architecture already. KEPT is NULL for nvcc's default, its oldest. */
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
        if (!name_matches(argument->name, "-gencode* --generate-code*"))
            return false;
        count++;
        if (!*kept || rank_of_gencode(argument->value) < rank_of_gencode((*kept)->value))
            *kept = argument;
    }
    return count > 1;
}

static void add_option(Arena *arena, ReducedCommand *command, const CommandLine *line, Tool tool,
                       const char *option)
{
    const Arguments added = arguments_for(arena, line, tool, strings_of(arena, option));
    vec_each (argument, &added)
        vec_push(arena, &command->arguments, *argument);
}

/* GCC resolves each system header's path, folder by folder: two thirds of its system calls. */
static void spare_system_calls(DriverProbes *probes, const CommandSetting *setting,
                               const CommandLine *line, ReducedCommand *command)
{
    static const char option[] = "-fno-canonical-system-headers";
    Arena *arena = setting->arena;
    Strings words = words_for_tool(arena, line, TOOL_COMPILER, strings_of(arena, option));
    const Strings rest = strings_of(arena, "-E", "-x", "c", "/dev/null");
    strings_append(arena, &words, &rest);
    if (line->sources.len && source_language(line->sources.at[0]) != LANGUAGE_FORTRAN &&
        driver_accepts(probes, setting, line, words))
        add_option(arena, command, line, TOOL_COMPILER, option);
}

static void skip_device_optimization(DriverProbes *probes, const CommandSetting *setting,
                                     const CommandLine *line, ReducedCommand *command)
{
    static const char option[] = "--Ofast-compile=max";
    Arena *arena = setting->arena;
    if (has_option(arena, line, "-G --device-debug -Ofc* --Ofast-compile* *lto_*") ||
        !nvcc_plans_with(probes, setting, line, strings_of(arena, option)))
        return;
    add_option(arena, command, line, TOOL_NVCC, option);
    command->reductions |= REDUCED_OPTIMIZATION;
}

ReducedCommand reduce_command(DriverProbes *probes, const CommandSetting *setting,
                              const CommandLine *line, unsigned allowed)
{
    Arena *arena = setting->arena;
    const Argument *kept_architecture = NULL;
    if (needs_its_optimization(arena, line))
        allowed &= ~(unsigned)REDUCED_OPTIMIZATION;
    if (!(allowed & REDUCED_ARCHITECTURES) || line->tool != TOOL_NVCC ||
        !choose_architecture(line, &kept_architecture) ||
        !nvcc_plans_with(probes, setting, line, architecture_words(arena, line)))
        allowed &= ~(unsigned)REDUCED_ARCHITECTURES;
    ReducedCommand command = {0};
    vec_each (argument, &line->arguments) {
        const unsigned reduction =
            argument->id == OPT_ARCHITECTURE && argument != kept_architecture
                ? REDUCED_ARCHITECTURES
            : is_compiler_option(arena, argument, DEBUG_OPTIONS)        ? REDUCED_DEBUG
            : is_compiler_option(arena, argument, "-O0")                ? 0
            : is_compiler_option(arena, argument, OPTIMIZATION_OPTIONS) ? REDUCED_OPTIMIZATION
                                                                        : 0;
        if (!(reduction & allowed))
            vec_push(arena, &command.arguments, *argument);
        command.reductions |= reduction & allowed;
    }
    if (line->tool == TOOL_NVCC && allowed & REDUCED_OPTIMIZATION)
        skip_device_optimization(probes, setting, line, &command);
    spare_system_calls(probes, setting, line, &command);
    return command;
}
