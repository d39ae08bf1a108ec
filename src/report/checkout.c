#include "report/checkout.h"

#include "base/path.h"

Checkout checkout_of(const Report *report)
{
    Arena *arena = report->arena;
    const char *current_dir = path_real(arena, ".");
    current_dir = current_dir ? current_dir : "/";
    for (const char *dir = current_dir; !str_eq(dir, "/"); dir = path_dir(arena, dir))
        if (path_modified(path_join(arena, dir, ".git")) >= 0)
            return (Checkout){report, current_dir, dir};
    return (Checkout){report, current_dir, current_dir};
}

/* PATH if it exists, or else the regular file that it leads into; or NULL. */
static const char *existing_part(Arena *arena, const char *path)
{
    if (path_modified(path) >= 0)
        return path;
    const char *member = str_ends(path, ")") ? strrchr(path, '(') : NULL;
    if (member)
        path = str_slice(arena, path, (size_t)(member - path));
    while (!str_eq(path, "/") && path_modified(path) < 0)
        path = path_dir(arena, path);
    return path_is_file(path) ? path : NULL;
}

static const char *find_under(const Checkout *checkout, const Strings *dirs, const char *file)
{
    Arena *arena = checkout->report->arena;
    vec_each (name, dirs) {
        const char *dir = path_from(arena, checkout->current_dir, *name);
        const char *path =
            path_is_dir(dir) ? existing_part(arena, path_from(arena, dir, file)) : NULL;
        if (path)
            return path;
    }
    return NULL;
}

const char *checkout_path(const Checkout *checkout, const char *file)
{
    const Report *report = checkout->report;
    Arena *arena = report->arena;
    const Strings here = strings_of(arena, ".");
    const Strings *const starts[] = {&report->file_dirs, &here, &report->roots};
    array_each (dirs, starts) {
        const char *path = find_under(checkout, *dirs, file);
        if (!path)
            continue;
        const char *real = path_real(arena, path);
        const char *inside = path_within(path, checkout->top);
        inside = inside || !real ? inside : path_within(real, checkout->top);
        return inside ? inside : path;
    }
    return path_normalize(arena, file);
}
