/* `cuda-probe explain`. */
#include "checks/explain/explain.h"
#include "cli/command.h"

#include <unistd.h>

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    const char *path = invocation->operands.len ? invocation->operands.at[0] : NULL;
    if (!path && isatty(STDIN_FILENO))
        fputs("Paste the log, then press Ctrl-D.\n", stderr);
    return explain(check, path && !str_eq(path, "-") ? path : NULL,
                   option_value(invocation, "encoding"), error);
}

static const Option options[] = {
    {"encoding", "NAME", "read the log in this encoding, as iconv names it"},
    {0},
};

const Command explain_command = {
    .name = "explain",
    .summary = "What does this pasted log mean?",
    .synopsis = "[LOG]",
    .description =
        "Finds the link and load failures in LOG, or in standard input, and gives the\n"
        "cause and the fix of each. Paste it as it is: prefixes, colour, mail quoting,\n"
        "wrapped lines and translations are undone. Its commands count as evidence, and\n"
        "so do the files that it names, if they are here. Nothing is run.\n"
        "\n"
        "  make 2>&1 | cuda-probe explain",
    .options = options,
    .max_operands = 1,
    .run = run,
};
