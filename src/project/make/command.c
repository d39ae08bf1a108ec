/* Chooses the make command, and reads single variables from a makefile. */
#include "project/make/command.h"

#include "base/shell.h"

#include <stdlib.h>

const char *make_variable(Arena *arena, const char *makefile, const char *name)
{
    for (const char *at = makefile; (at = strstr(at, name)); at++) {
        const char *equals = at + strlen(name) + strspn(at + strlen(name), " \t:?");
        const bool starts_statement =
            at == makefile || (at[-1] == '\n' && (at - 1 == makefile || at[-2] != '\\'));
        if (starts_statement && *equals == '=')
            return str_trim(arena, str_slice(arena, equals + 1, strcspn(equals + 1, "\n")));
    }
    return "";
}

bool make_command(Project *project, Strings *argv, Error *error)
{
    (void)error;
    Arena *arena = project->context->arena;
    const char *named = getenv("MAKE");
    *argv = shell_split(arena, named ? named : "");
    if (!argv->len)
        vec_push(arena, argv, "make");
    vec_push(arena, argv, "-k");
    return true;
}
