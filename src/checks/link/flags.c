/* Changes to a command's flags that follow directly from a tool's message, without a Fix. */
#include "checks/link/flags.h"

#include "base/path.h"
#include "checks/link/device_link.h"
#include "diagnose/configure/architecture_flag.h"
#include "system/nvcc.h"

/*
 * Host compiler flags that nvcc rejects. A later nvcc may accept flags that our table lacks, but
 * not these.
 */
#define HOST_FLAGS                                                                                  \
    "-Wl,* -pthread -rdynamic -static -static-lib* -pie -no-pie -pipe -fPI[CE] -fpi[ce] -fopenmp* " \
    "-fexceptions -flto* -fno-* -fsanitize* -fstack-* -fuse-ld=* -fvisibility* -ffast-math -march=* -mtune=* -mavx* -msse* -Wall -Wextra -pedantic"

void flags_predict_rejections(Arena *arena, const CommandLine *line, Diagnostics *diagnostics)
{
    if (!diagnostics_find(diagnostics, DIAGNOSTIC_BAD_FLAG))
        return;
    vec_each (argument, &line->arguments)
        if (argument->tool == TOOL_NVCC && argument->id == OPT_UNKNOWN &&
            name_matches(argument->name, HOST_FLAGS))
            vec_push(arena, diagnostics,
                     (Diagnostic){DIAGNOSTIC_BAD_FLAG, STAGE_BUILD, .subject = argument->name});
}

static void remove_all(Revision *revision, OptionId id, const char *value_patterns)
{
    vec_each (argument, &revision->line->arguments)
        if (argument->id == id && name_matches(argument->value, value_patterns))
            revision_replace(revision, argument, (Strings){0});
}

/*
 * Removes an nvcc FLAG from a host compiler's command. The options that -Xcompiler would pass on
 * are kept.
 */
static void drop_nvcc_flag(Revision *revision, const char *flag)
{
    Arena *arena = revision->arena;
    vec_each (argument, &revision->line->arguments) {
        const char *whole =
            argument->has_separate_value ? argument->name : argument_text(arena, argument);
        const bool is_handed_on = str_starts(whole, "-Xcompiler") && argument->value;
        /* gcc reads -gencode as a -g option, so its message does not name it. */
        if (str_eq(whole, flag) || str_starts(whole, "-gencode"))
            revision_replace(revision, argument,
                             str_split(arena, is_handed_on ? argument->value : "", ", "));
    }
}

/*
 * Removes the architecture NAME. The remaining ones, or else nvcc's default, include PTX that any
 * newer GPU can run.
 */
static void drop_architecture(Revision *revision, const char *name)
{
    const char *number = name + strcspn(name, "0123456789");
    if (*number)
        remove_all(revision, OPT_ARCHITECTURE,
                   str_replace(revision->arena, "*compute_% *compute_%,* *sm_%", "%", number));
}

static void use_common_architectures(const LinkFailure *failure, Revision *revision)
{
    const Strings flags = common_architecture_flags(failure);
    if (!flags.len || failure->line->tool != TOOL_NVCC)
        return;
    remove_all(revision, OPT_ARCHITECTURE, "*");
    revision_append(revision, flags);
}

static void drop_repeated_inputs(Revision *revision)
{
    Map seen = {0};
    vec_each (argument, &revision->line->arguments) {
        const bool is_single = argument->is_source || (argument->id == OPT_FILE &&
                                                       file_kind(argument->value) == FILE_OBJECT);
        const char *real = is_single ? path_real(revision->arena, argument->value) : NULL;
        if (real && !map_add(revision->arena, &seen, real))
            revision_replace(revision, argument, (Strings){0});
    }
}

static void respell_library(const LinkFailure *failure, Revision *revision, const char *path)
{
    const Argument *input = revision_find(revision, path);
    if (input && strstr(path, ".so.") && path_is_file(path))
        revision_replace(revision, input, failure_words_for(failure, path));
}

static void try_without(Revision *revision, const Argument *argument)
{
    if (argument) {
        revision_replace(revision, argument, (Strings){0});
        revision->is_guess = true;
    }
}

static bool is_diagnosed(const LinkFailure *failure, Cause cause)
{
    vec_each (diagnosis, &failure->diagnoses)
        if (diagnosis->finding.cause == cause)
            return true;
    return false;
}

static bool is_found_elsewhere(const LinkFailure *failure, const Diagnostic *no_library)
{
    vec_each (diagnosis, &failure->diagnoses)
        if (diagnosis->diagnostic == no_library)
            return diagnosis->finding.cause == CAUSE_SEARCH_PATH ||
                   diagnosis->finding.cause == CAUSE_WRONG_ARCHITECTURE;
    return false;
}

void flags_revise(const LinkFailure *failure, Revision *revision)
{
    const bool has_bad_flag = is_diagnosed(failure, CAUSE_BAD_FLAG);
    vec_each (diagnostic, &failure->diagnostics) {
        const char *subject = diagnostic->subject;
        if (diagnostic->kind == DIAGNOSTIC_BAD_HOST_FLAG && has_bad_flag)
            drop_nvcc_flag(revision, subject);
        else if (diagnostic->kind == DIAGNOSTIC_BAD_INPUT)
            respell_library(failure, revision, subject);
        else if (diagnostic->kind == DIAGNOSTIC_GPU_UNSUPPORTED)
            drop_architecture(revision, subject);
        else if (diagnostic->kind == DIAGNOSTIC_HOST_COMPILER)
            try_without(revision, command_find(failure->line, OPT_HOST_COMPILER));
        /*
         * If a program links without a library, it did not need it. A shared library would link
         * either way.
         */
        else if (diagnostic->kind == DIAGNOSTIC_NO_LIBRARY && !failure->inputs.job->is_shared &&
                 !is_found_elsewhere(failure, diagnostic))
            try_without(revision,
                        revision_find(revision, str_format(failure->arena, "-l%s", subject)));
    }
    if (diagnostics_find(&failure->diagnostics, DIAGNOSTIC_GPU_MISMATCH))
        use_common_architectures(failure, revision);
    if (diagnostics_find(&failure->diagnostics, DIAGNOSTIC_DUPLICATE))
        drop_repeated_inputs(revision);
}

void flags_add_architectures(const CommandLine *line, const Diagnostics *diagnostics,
                             Evidence *evidence)
{
    Arena *arena = evidence->context->arena;
    if (line->tool != TOOL_NVCC || !diagnostics_find(diagnostics, DIAGNOSTIC_GPU_UNSUPPORTED))
        return;
    Error ignored; /* the finding is valid without the list */
    nvcc_architectures(evidence->context, command_driver(line), &evidence->gpu_architectures,
                       &ignored);
    const Strings values = command_values(arena, line, OPT_ARCHITECTURE);
    evidence->requested_architectures =
        architectures_in(arena, str_format(arena, "-arch=%s", strings_join(arena, &values, " ")));
}
