#include "system/tool_output.h"

#include "base/path.h"
#include "base/shell.h"
#include "command/command_line.h"

Mpi mpi_parse_command(Arena *arena, const char *command)
{
    Mpi mpi = {0};
    const Strings words = shell_split(arena, command);
    size_t at = 0;
    /* The compiler is the last word before the flags, which skips a launcher such as ccache. */
    while (at < words.len && *words.at[at] != '-' && !strstr(words.at[at], "/libmpi"))
        mpi.compiler = words.at[at++];
    Strings argv = strings_of(arena, "cc");
    while (at < words.len)
        vec_push(arena, &argv, words.at[at++]);
    const CommandLine line = command_parse(arena, &argv, NULL);
    vec_each (argument, &line.arguments)
        if (argument->value && (argument->id == OPT_LIBRARY_DIR || argument->id == OPT_LIBRARY))
            strings_add_once(arena,
                             argument->id == OPT_LIBRARY ? &mpi.libraries : &mpi.library_dirs,
                             argument->value);
    return mpi;
}

static void add_dirs(Arena *arena, const char *flags, const char *option, Strings *dirs)
{
    const Strings words = shell_split(arena, flags ? flags : "");
    vec_each (word, &words) {
        const char *dir = str_after(*word, option);
        if (dir && *dir)
            strings_add_once(arena, dirs, path_normalize(arena, dir));
    }
}

bool nvcc_parse_dryrun(Arena *arena, const char *text, NvccSetup *setup)
{
    *setup = (NvccSetup){0};
    const Strings lines = str_split(arena, text, "\n");
    vec_each (line, &lines) {
        if (!setup->bin_dir)
            setup->bin_dir = str_after(*line, "#$ _HERE_=");
        add_dirs(arena, str_after(*line, "#$ INCLUDES="), "-I", &setup->include_dirs);
        add_dirs(arena, str_after(*line, "#$ LIBRARIES="), "-L", &setup->library_dirs);
    }
    return setup->bin_dir != NULL;
}
