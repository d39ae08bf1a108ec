/*
 * The driver is run with -### (or nvcc's --dryrun), with placeholders instead of the real inputs
 * and -L directories. Most links of a build then have the same dry run, whose result is cached.
 * link_options_within() puts the real inputs where the placeholders appear in the linker's command.
 */
#include "command/driver.h"

#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "command/edit.h"
#include "command/isolate.h"

/* nvcc needs a known extension but no real file. clang needs a real file but takes any name. */
#define NVCC_PLACEHOLDER "/dev/null/input.o"

typedef struct {
    CommandLine linker;
    const char *failure; /* or NULL */
} DriverAnswer;

/* Any option may change what the driver adds, unless it is known not to or is only forwarded. */
static bool may_affect_driver(const Argument *argument)
{
    const OptionId id = argument->id;
    return argument->tool != TOOL_LINKER && argument->tool != TOOL_LIBTOOL &&
           !(argument->traits & TRAIT_COMPILE_ONLY) && id != OPT_FILE && id != OPT_LIBRARY &&
           id != OPT_LIBRARY_DIR && id != OPT_OUTPUT && id != OPT_SCRIPT && id != OPT_UNDEFINED &&
           id != OPT_RPATH && id != OPT_DEVICE_LINK;
}

static Strings dry_run_command(Arena *arena, const CommandLine *line)
{
    Strings argv = strings_of(arena, command_driver(line));
    vec_each (argument, &line->arguments) {
        const bool is_all_static = argument->tool == TOOL_LIBTOOL && argument->id == OPT_STATIC;
        const Strings words = is_all_static                 ? strings_of(arena, "-static")
                              : may_affect_driver(argument) ? argument_words(arena, line, argument)
                                                            : (Strings){0};
        strings_append(arena, &argv, &words);
    }
    if (line->libtool && line->output && str_ends(line->output, ".la"))
        vec_push(arena, &argv, "-shared");
    const Strings ending =
        line->tool == TOOL_NVCC
            ? strings_of(arena, "--dryrun", "-L" PLACEHOLDER_DIR, NVCC_PLACEHOLDER)
            : strings_of(arena, "-###", "-L" PLACEHOLDER_DIR, PLACEHOLDER_INPUT);
    strings_append(arena, &argv, &ending);
    return argv;
}

/* Even in a dry run, a wrapper script may write to the paths in its options. */
static bool run_isolated(const Context *context, Process process, Outcome *outcome, Error *error)
{
    Arena *arena = context->arena;
    const char *dir = context_scratch(context, "driver", error);
    CommandLine line = command_parse(arena, &process.argv, NULL);
    Arguments arguments = line.arguments;
    Isolation isolation;
    if (!dir || !isolation_start(arena, process.dir ? process.dir : ".", dir, &isolation, error) ||
        !isolate_arguments(&isolation, &line, &arguments, error))
        return false;
    const Strings words = arguments_words(arena, &line, &arguments);
    process.argv = isolate_program(&isolation, &(Strings){line.words.at, line.driver_at + 1, 0});
    strings_append(arena, &process.argv, &words);
    process.dir = dir;
    if (!process_run(context, arena, &process, outcome, error))
        return false;
    outcome->err = isolation_restore_paths(&isolation, outcome->err);
    return true;
}

/*
 * Runs the dry run, and sets ARGV to the link, which is the last command with our placeholder. Each
 * command is printed on a line that starts with a space, or for nvcc with "#$ ".
 */
static bool last_command(const Context *context, const Process *process, Strings *argv,
                         Error *error)
{
    Arena *arena = context->arena;
    Outcome outcome;
    if (!sandbox_is_available(context->sandbox)
            ? !run_isolated(context, *process, &outcome, error)
            : !process_run(context, arena, process, &outcome, error))
        return false;
    const Strings lines = str_split(arena, outcome.err, "\n");
    for (size_t i = lines.len; i-- && outcome.status == 0;) {
        const char *command = *lines.at[i] == ' ' ? lines.at[i] : str_after(lines.at[i], "#$ ");
        if (command && strstr(command, PLACEHOLDER_DIR)) {
            *argv = shell_split(arena, command);
            return true;
        }
    }
    return fail(error, "%s does not say how it links: %s", process->argv.at[0],
                outcome_reason(arena, &outcome));
}

/* Turns nvcc's command for the host compiler into a dry run of that compiler. */
static Strings host_dry_run_command(Arena *arena, const Strings *command)
{
    Strings argv = {0};
    vec_each (word, command) {
        if (str_eq(*word, ">"))
            break;
        if (!str_starts(path_base(*word), "tmpxft_"))
            vec_push(arena, &argv, str_eq(*word, NVCC_PLACEHOLDER) ? PLACEHOLDER_INPUT : *word);
    }
    vec_push(arena, &argv, "-###");
    return argv;
}

static bool query_driver(const Context *context, Process *process, Tool tool, CommandLine *linker,
                         Error *error)
{
    Arena *arena = context->arena;
    Strings argv;
    if (!last_command(context, process, &argv, error))
        return false;
    if (tool == TOOL_NVCC) {
        process->argv = host_dry_run_command(arena, &argv);
        return query_driver(context, process, TOOL_COMPILER, linker, error);
    }
    if (tool_named(argv.at[0]) != TOOL_LINKER) /* gcc's collect2 takes ld's options */
        argv.at[0] = "ld";
    *linker = command_parse(arena, &argv, NULL);
    return true;
}

bool driver_link_options(DriverCache *cache, const CommandLine *line, const char *dir,
                         LinkOptions *options, Error *error)
{
    Arena *arena = cache->context->arena;
    if (line->tool == TOOL_LINKER || line->tool == TOOL_ARCHIVER) {
        *options = link_options_of(arena, line);
        return true;
    }
    Process process = {
        .argv = dry_run_command(arena, line), .dir = dir, .environment = line->environment};
    const char *driver = command_driver(line);
    const char *key = str_format(
        arena, "%s\n%s\n%s", *driver != '/' && strchr(driver, '/') && dir ? dir : "",
        strings_join(arena, &line->environment, "\n"), strings_join(arena, &process.argv, "\n"));
    DriverAnswer *answer = map_get(&cache->answers, key);
    if (!answer) {
        answer = map_obtain(arena, &cache->answers, key, DriverAnswer);
        if (!query_driver(cache->context, &process, line->tool, &answer->linker, error))
            answer->failure = str_copy(arena, error->text);
    }
    *options = answer->failure ? link_options_of(arena, line)
                               : link_options_within(arena, line, &answer->linker);
    return !answer->failure || fail(error, "%s", answer->failure);
}
