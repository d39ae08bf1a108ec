/*
 * A trial must not write to the user's files. Its output goes to the scratch directory, and the
 * options that ask for other output files are removed. In case of options that we do not know, it
 * also runs in the sandbox. If there is no sandbox, or the command fails because it cannot write,
 * it runs detached from the user's directory (command/isolate.h).
 */
#include "checks/link/trial.h"

#include "base/file.h"
#include "base/path.h"
#include "command/edit.h"
#include "command/isolate.h"
#include "command/link_options.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Longer commands use a response file. This is a quarter of Linux's usual limit. */
enum { MAX_COMMAND_LENGTH = 1 << 19 };

bool trial_is_possible(const CommandLine *line)
{
    vec_each (argument, &line->arguments)
        if (argument->id == OPT_FILE && name_matches(argument->value, "- /dev/stdin /dev/fd/*"))
            return false;
    return line->tool != TOOL_UNKNOWN && !line->has_unknown_launcher;
}

static void add_arguments(Arena *arena, Arguments *all, Arguments more)
{
    vec_each (argument, &more)
        vec_push(arena, all, *argument);
}

/*
 * Returns "-o OUTPUT" as the first arguments, where no option that lacks its value can consume
 * them.
 */
static Arguments writing_to(Arena *arena, const CommandLine *line, const char *output)
{
    return arguments_for(arena, line, line->tool, strings_of(arena, "-o", output));
}

static bool is_about_outputs(const Argument *argument)
{
    return argument->traits & TRAIT_SIDE_OUTPUT || argument->id == OPT_OUTPUT ||
           argument->id == OPT_OUTPUT_DIR;
}

/*
 * Returns the driver, preceded by Libtool if the link used it. Other launchers are dropped, since
 * they only cost time or write caches.
 */
static Strings program_words(Arena *arena, const CommandLine *line, bool is_compile)
{
    Strings words = {0};
    if (line->libtool && !is_compile) {
        const bool has_shell =
            line->words.at[0] != line->libtool && str_ends(line->words.at[0], "sh");
        size_t at = 0;
        while (line->words.at[at] != line->libtool)
            at++;
        if (has_shell)
            vec_push(arena, &words, line->words.at[0]);
        strings_append(arena, &words, &(Strings){line->words.at + at, line->driver_at - at, 0});
    }
    vec_push(arena, &words, command_driver(line));
    return words;
}

/* Appends WORDS to ARGV, through a response file in DIR if they are too long. */
static bool add_words(Arena *arena, Tool tool, const Strings *words, const char *dir, Strings *argv,
                      Error *error)
{
    size_t size = 0;
    vec_each (word, words)
        size += strlen(*word) + 1 + sizeof *word;
    if (size <= MAX_COMMAND_LENGTH) {
        strings_append(arena, argv, words);
        return true;
    }
    const char *path = path_join(arena, dir, "arguments.rsp");
    const size_t kept = 2; /* -o and the output, which Libtool must see */
    strings_append(arena, argv, &(Strings){words->at, kept, 0});
    vec_push(arena, argv, str_format(arena, tool == TOOL_NVCC ? "-optf=%s" : "@%s", path));
    return file_write(
        path, response_file_text(arena, tool, &(Strings){words->at + kept, words->len - kept, 0}),
        error);
}

typedef struct {
    const Context *context;
    const CommandLine *line;
    Strings program;
    Arguments arguments;
    const char *dir; /* the trial's directory, inside the scratch directory */
} Trial;

static bool run_in(const Trial *trial, const char *dir, Outcome *outcome, Error *error)
{
    Arena *arena = trial->context->arena;
    Process process = {.argv = strings_from(arena, trial->program.at, trial->program.len),
                       .dir = dir};
    vec_each (setting, &trial->line->environment)
        if (!name_matches(*setting, "LC_ALL=* TMPDIR=*"))
            vec_push(arena, &process.environment, *setting);
    /* Unset these two, since each names a file that gcc would write. */
    vec_push(arena, &process.environment, "DEPENDENCIES_OUTPUT");
    vec_push(arena, &process.environment, "SUNPRO_DEPENDENCIES");
    const Strings words = arguments_words(arena, trial->line, &trial->arguments);
    return add_words(arena, trial->line->tool, &words, trial->dir, &process.argv, error) &&
           process_run(trial->context, arena, &process, outcome, error);
}

static bool was_kept_from_writing(const Outcome *outcome)
{
    return outcome->status &&
           (strstr(outcome->err, strerror(EROFS)) || strstr(outcome->err, strerror(EACCES)));
}

static bool run(Trial trial, Outcome *outcome, Error *error)
{
    Arena *arena = trial.context->arena;
    if (sandbox_is_available(trial.context->sandbox)) {
        if (!run_in(&trial, NULL, outcome, error))
            return false;
        if (!was_kept_from_writing(outcome))
            return true;
    }
    Isolation isolation;
    if (!isolation_start(arena, ".", path_join(arena, trial.dir, "detached"), &isolation, error))
        return false;
    trial.program = isolate_program(&isolation, &trial.program);
    if (!isolate_arguments(&isolation, trial.line, &trial.arguments, error) ||
        !run_in(&trial, isolation.dir, outcome, error))
        return false;
    outcome->err = isolation_restore_paths(&isolation, outcome->err);
    return true;
}

static bool run_device_link(const Context *context, const Strings *argv, const char *dir,
                            const char *object, Outcome *outcome, Error *error)
{
    Arena *arena = context->arena;
    const CommandLine line = command_parse(arena, argv, NULL);
    Trial trial = {context, &line, program_words(arena, &line, false),
                   writing_to(arena, &line, object), dir};
    add_arguments(arena, &trial.arguments, line.arguments);
    return run(trial, outcome, error);
}

bool trial_link(const Context *context, const LinkCommand *command, Outcome *outcome, Error *error)
{
    Arena *arena = context->arena;
    const CommandLine *line = &command->line;
    const char *dir = context_scratch(context, "trial", error);
    if (!dir)
        return false;
    const char *device_object = path_join(arena, dir, "device-link.o");
    if (command->device_object) {
        if (!run_device_link(context, &command->device_link, dir, device_object, outcome, error))
            return false;
        if (outcome->status)
            return true;
    }
    const char *planned = command_output(arena, line), *name = planned ? path_base(planned) : "";
    const char *output = path_join(arena, dir, str_among(name, ". ..") || !*name ? "a.out" : name);
    Trial trial = {context, line, program_words(arena, line, false),
                   writing_to(arena, line, output), dir};
    vec_each (argument, &line->arguments) {
        if (argument->id == OPT_FILE && str_compare(argument->value, command->device_object) == 0)
            vec_push(arena, &trial.arguments, argument_with_value(argument, device_object));
        else if (!is_about_outputs(argument))
            vec_push(arena, &trial.arguments, *argument);
    }
    Strings for_linker = strings_of(arena, "--no-demangle");
    if (link_options_of(arena, line).linker == LINKER_LLD) /* lld stops after twenty errors */
        vec_push(arena, &for_linker, "--error-limit=0");
    add_arguments(arena, &trial.arguments, arguments_for(arena, line, TOOL_LINKER, for_linker));
    return run(trial, outcome, error);
}

const char *trial_compile(const Context *context, const CommandLine *line, const Argument *source,
                          Outcome *outcome, Error *error)
{
    Arena *arena = context->arena;
    const char *dir = context_scratch(context, "objects", error);
    if (!dir)
        return NULL;
    char *object = path_join(arena, dir, "XXXXXX.o");
    const int descriptor = mkstemps(object, strlen(".o"));
    if (descriptor < 0) {
        error_set(error, "cannot write in %s: %s", dir, strerror(errno));
        return NULL;
    }
    close(descriptor);
    Trial trial = {context, line, program_words(arena, line, true), writing_to(arena, line, object),
                   dir};
    if (line->action == ACTION_LINK || line->action == ACTION_DEVICE_LINK)
        add_arguments(arena, &trial.arguments,
                      arguments_for(arena, line, line->tool, strings_of(arena, "-c")));
    vec_each (argument, &line->arguments)
        if (argument == source ||
            !(argument->id == OPT_FILE || argument->tool == TOOL_LIBTOOL ||
              argument->traits & TRAIT_LINK_ONLY || is_about_outputs(argument)))
            vec_push(arena, &trial.arguments, *argument);
    return run(trial, outcome, error) ? object : NULL;
}
