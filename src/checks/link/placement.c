/* Converts the paths of a command to those of its project, and calls project_place_fix(). */
#include "checks/link/placement.h"

#include "base/path.h"
#include "checks/link/sources.h"

static const char *absolute(Arena *arena, const char *path)
{
    const char *dir = path ? path_real(arena, path_dir(arena, path)) : NULL;
    return dir ? path_join(arena, dir, path_base(path)) : path;
}

static const char *source_or_absolute(const LinkSearch *search, const char *path)
{
    const char *source = path ? source_of_object(search, path) : NULL;
    return absolute(search->check->arena, source ? source : path);
}

void place_in_project(const LinkSearch *search, const CommandLine *line, const char *user, Fix *fix)
{
    Arena *arena = search->check->arena;
    Project *project = search->project;
    if (!project)
        return;
    /*
     * Build files list sources, so place the object's source. If CMake or Meson made the object and
     * does not link it, it is stale, and the command should use the source too.
     */
    const char *source = fix->kind == FIX_ADD_OBJECT ? source_of_object(search, fix->path) : NULL;
    Fix placed = source ? (Fix){FIX_ADD_SOURCE, fix->is_alternative, .path = source} : *fix;
    if (source && is_generated_object(fix->path))
        *fix = placed;
    const char *own_text = placed.text;
    placed.path = absolute(arena, placed.path);
    if (placed.target.file)
        fix->target.file = placed.target.file =
            project_relative(project, absolute(arena, placed.target.file));
    user = user || !line->sources.len ? user : line->sources.at[0];
    project_place_fix(project, source_or_absolute(search, user),
                      absolute(arena, command_output(arena, line)), &placed);
    if (placed.edits.len) {
        placed.text = placed.text == own_text ? NULL : placed.text;
        fix->target = placed.target;
        fix->edits = placed.edits;
        fix->text = fix_text(arena, &placed);
    } else if (placed.text != own_text) {
        fix->kind = placed.text ? fix->kind : FIX_MANUAL;
        fix->target = placed.target;
        fix->text = placed.text;
    }
}
