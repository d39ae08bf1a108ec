/* Resolves an #include by matching the ends of paths. */
#include "source/header_search.h"

#include "base/path.h"

/*
 * If the last components of PATH are TAIL or TAIL.in, returns the length of what precedes them.
 * Otherwise returns SIZE_MAX.
 */
static size_t length_before(const char *path, const char *tail)
{
    const size_t length =
        strlen(path) - (str_ends(path, ".in") && !str_ends(tail, ".in") ? strlen(".in") : 0);
    const size_t before = length - strlen(tail);
    return length >= strlen(tail) && (!before || path[before - 1] == '/') &&
                   !memcmp(path + before, tail, strlen(tail))
               ? before
               : SIZE_MAX;
}

HeaderMatch header_search(const Map *by_name, const char *includer, const char *name)
{
    const Strings *candidates = *path_extension(name) ? map_get(by_name, path_base(name)) : NULL;
    const size_t own_folder = (size_t)(path_base(includer) - includer);
    HeaderMatch best = {0};
    size_t best_common = 0;
    while (str_starts(name, "../") || str_starts(name, "./"))
        name = strchr(name, '/') + 1;
    for (size_t i = 0; candidates && i < candidates->len; i++) {
        const char *path = candidates->at[i];
        const size_t before = length_before(path, name), common = str_common_length(path, includer);
        if (before == SIZE_MAX || str_eq(path, includer))
            continue;
        if (before == own_folder && common >= own_folder)
            return (HeaderMatch){path, true};
        best.is_unique = !best.path;
        if (!best.path || common > best_common) {
            best.path = path;
            best_common = common;
        }
    }
    return best;
}
