/* Shell quoting, and the output of nvcc and mpicc. */
#include "harness.h"

#include "base/escape.h"
#include "base/shell.h"
#include "system/nvcc.h"

#include <stdlib.h>

/* Words with unprintable bytes are exempt, since only a real shell can read them back. */
static void check_quoting(Arena *arena, const Strings *words)
{
    const Strings again = shell_split(arena, shell_join(arena, words));
    if (again.len != words->len)
        abort();
    for (size_t i = 0; i < again.len; i++)
        if (!str_eq(again.at[i], words->at[i]) &&
            str_eq(escape_for_terminal(arena, words->at[i]), words->at[i]))
            abort();
}

void fuzz(Arena *arena, Bytes input)
{
    const char *text = input_text(arena, input);
    const Strings words = shell_split(arena, text);
    check_quoting(arena, &words);
    touch(escape_for_json(arena, text));
    touch(escape_for_terminal(arena, text));
    touch(mpi_parse_command(arena, text).compiler);
    NvccSetup setup;
    nvcc_parse_dryrun(arena, text, &setup);
    if (!words.len)
        return;
    nvcc_accepts(&words, words.at[0]);
}
