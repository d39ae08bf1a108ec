/* Reads the source directory and the configure arguments from config.status. */
#include "project/make/autoconf.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "binary/lafile.h"
#include "project/dir.h"
#include "project/make/command.h"

#include <errno.h>

bool autoconf_has_run(Arena *arena, const char *dir)
{
    return dir_has_file(arena, dir, "config.status") && dir_has_file(arena, dir, MAKEFILE_NAMES);
}

static const char *status_setting(Arena *arena, const char *dir, const char *name, Error *error)
{
    const char *path = path_join(arena, dir, "config.status");
    const char *text = file_read_text(arena, path, error);
    if (!text)
        error_set(error, "%s: %s", path, error->text);
    return text ? libtool_setting(arena, text, name) : NULL;
}

const char *autoconf_source_dir(Arena *arena, const char *dir, Error *error)
{
    const char *srcdir = status_setting(arena, dir, "srcdir", error);
    const char *source = srcdir ? path_real(arena, path_join(arena, dir, srcdir)) : NULL;
    if (srcdir && !source)
        error_set(error, "%s was configured from %s: %s", dir, srcdir, strerror(errno));
    return source;
}

bool autoconf_arguments(Arena *arena, const char *dir, Strings *arguments, Error *error)
{
    const char *line = status_setting(arena, dir, "ac_cs_config", error);
    if (line)
        *arguments = shell_split(arena, line);
    return line;
}

bool autoconf_open(Project *project, const char *dir, Error *error)
{
    Arena *arena = project->context->arena;
    project->build_dir = dir;
    project->source_dir = autoconf_source_dir(arena, dir, error);
    return project->source_dir && autoconf_arguments(arena, dir, &project->configure_args, error);
}
