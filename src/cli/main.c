/*
 * The entry point. The first argument selects a Command, and each *_command.c defines one: its
 * options, its help text, and a function that translates the options into a call into src/checks.
 *
 * run.c does what all commands have in common:
 * 1. It parses the options (options.c), and reads the baseline.
 * 2. It creates the Context, the matching engine and an empty Report.
 * 3. It calls the command, which adds its findings to the report.
 * 4. It completes and prints the report, and derives the exit status from it.
 */
#include "base/mapping.h"
#include "cli/help.h"
#include "cli/run.h"
#include "cli/suggest.h"

#include <errno.h>
#include <stdio.h>

static const Command *const commands[] = {&predict_command, &toolchain_command, &audit_command,
                                          &link_command,    &build_command,     &explain_command,
                                          &diff_command};

static const Command *find_command(const char *name)
{
    array_each (command, commands)
        if (str_eq((*command)->name, name))
            return *command;
    return NULL;
}

static int run_bare(Arena *arena, int argc, char **argv)
{
    for (int at = 1; at < argc; at++)
        if (find_command(argv[at]))
            return report_fatal_error(
                arena, str_format(arena, "options follow the command: cuda-probe %s %s", argv[at],
                                  argv[1]));
    return run_command(arena, &bare_command, argc, argv);
}

static int dispatch(Arena *arena, int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    if (str_among(word, "--help -h help")) {
        const Command *topic = argc > 2 ? find_command(argv[2]) : NULL;
        if (topic)
            print_command_help(arena, topic);
        else
            print_overview(commands, COUNT_OF(commands));
        return EXIT_CLEAN;
    }
    if (argc == 1 || *word == '-')
        return run_bare(arena, argc, argv);
    if (find_command(word))
        return run_command(arena, find_command(word), argc - 1, argv + 1);
    Strings names = {0};
    array_each (command, commands)
        vec_push(arena, &names, (*command)->name);
    return report_fatal_error(
        arena, str_format(arena, "unknown command %s%s", word, suggestion(arena, word, &names)));
}

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    int status = dispatch(arena, argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = report_fatal_error(
            arena, str_format(arena, "cannot write the report: %s", strerror(errno)));
    mappings_skip_unmap();
    arena_destroy(arena);
    return status;
}
