/* Resolves the arguments of --only, and matches paths against them. */
#include "checks/predict/selection.h"

#include "base/path.h"
#include "command/tool.h"

/* "pml" matches pml-bfo and the other pml components, as in --enable-mca-no-build. */
static bool has_component(const Selection *selection, const char *component)
{
    vec_each (name, &selection->components) {
        const char *rest = component ? str_after(component, *name) : NULL;
        if (rest && (!*rest || *rest == '-'))
            return true;
    }
    return false;
}

bool selection_has(const Selection *selection, const char *path)
{
    const Tree *tree = selection->tree;
    vec_each (selected, &selection->paths)
        if (str_eq(*selected, ".") || path_within(tree_relative(tree, path), *selected))
            return true;
    return selection->components.len ? has_component(selection, tree_part_of(tree, path))
                                     : !selection->paths.len;
}

static bool has_source(const Selection *selection, const Sources *sources)
{
    vec_each (source, &sources->all)
        if (selection_has(selection, (*source)->path))
            return true;
    vec_each (path, &sources->others)
        if (file_kind(*path) == FILE_SOURCE && selection_has(selection, *path))
            return true;
    return false;
}

/* Tries NAME as a path from the top of the tree, then as a relative path, then as a component. */
static bool add_name(Selection *selection, const Sources *sources, const char *name)
{
    const Tree *tree = selection->tree;
    Arena *arena = tree->project->context->arena;
    const char *real = path_real(arena, name);
    const Selection readings[] = {
        {tree, .paths = strings_of(arena, path_normalize(arena, name))},
        {tree, .paths = strings_of(arena, real ? tree_relative(tree, real) : name)},
        {tree, .components = strings_of(arena, name)}};
    array_each (reading, readings) {
        if (*name && has_source(reading, sources)) {
            strings_append(arena, &selection->paths, &reading->paths);
            strings_append(arena, &selection->components, &reading->components);
            return true;
        }
    }
    return false;
}

bool selection_create(const Tree *tree, const Sources *sources, const Strings *names,
                      Selection *selection, Error *error)
{
    *selection = (Selection){.tree = tree};
    vec_each (name, names)
        if (!add_name(selection, sources, *name))
            return fail(error,
                        "--only %s: the tree has no source, directory or component of that name",
                        *name);
    return true;
}
