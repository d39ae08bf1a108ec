/* Chooses the ninja program as Meson does: $NINJA, then ninja, then ninja-build. */
#include "project/ninja/command.h"

#include "base/path.h"

#include <stdlib.h>

bool ninja_command(Project *project, Strings *argv, Error *error)
{
    (void)error;
    Arena *arena = project->context->arena;
    const char *named = getenv("NINJA");
    const bool has_other_name =
        !path_find_program(arena, "ninja") && path_find_program(arena, "ninja-build");
    *argv = strings_of(arena,
                       named && *named  ? named
                       : has_other_name ? "ninja-build"
                                        : "ninja",
                       "-k0");
    return true;
}
