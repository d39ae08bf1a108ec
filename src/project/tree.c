/* Relates paths to a project's source and build directories. */
#include "project/tree.h"

#include "base/path.h"

#include <errno.h>

bool project_set_folders(Project *project, const char *source, const char *build, Error *error)
{
    project->recorded_build_dir = build;
    project->source_dir = path_real(project->context->arena, source);
    if (project->source_dir)
        return true;
    const int reason = errno;
    return !project_has_moved(project, error) &&
           fail(error, "%s was configured from %s, which has been moved or removed: %s",
                project->build_dir, source, strerror(reason));
}

bool project_has_moved(const Project *project, Error *error)
{
    const char *recorded = project->recorded_build_dir;
    if (str_compare(path_real(project->context->arena, recorded), project->build_dir) == 0)
        return false;
    error_set(error, "%s was configured as %s, and has been moved or copied since",
              project->build_dir, recorded);
    return true;
}

Strings project_roots(const Project *project)
{
    Arena *arena = project->context->arena;
    if (!project->build_dir || path_within(project->build_dir, project->source_dir))
        return strings_of(arena, project->source_dir);
    if (path_within(project->source_dir, project->build_dir))
        return strings_of(arena, project->build_dir);
    return strings_of(arena, project->source_dir, project->build_dir);
}

const char *project_relative(const Project *project, const char *path)
{
    if (!path)
        return NULL;
    const char *in_source = path_within(path, project->source_dir);
    const char *in_build = project->build_dir ? path_within(path, project->build_dir) : NULL;
    if (in_source && in_build) /* one of the two directories contains the other */
        return strlen(in_build) < strlen(in_source) ? in_build : in_source;
    return in_source ? in_source : in_build ? in_build : path;
}
