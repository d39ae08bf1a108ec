/*
 * Maps objects to their sources by the naming conventions of build systems, and looks names up in
 * those sources.
 */
#include "checks/link/sources.h"

#include "base/path.h"

/*
 * Limits on the number of lookups. After the first limit, only the object's own source is searched.
 * After the second, nothing is.
 */
enum { MAX_WIDE_LOOKUPS = 8, MAX_LOOKUPS = 256 };

bool is_generated_object(const char *path)
{
    return name_matches(path, "*CMakeFiles/*.dir/*.o *CMakeFiles/*.dir/*.obj *.p/*.o");
}

/*
 * Returns the source of a CMake object, or NULL. DIR/CMakeFiles/TARGET.dir/PATH.o is compiled from
 * DIR/PATH, with __ standing for "..".
 */
static const char *source_of_cmake_object(const LinkSearch *search, const char *object)
{
    Arena *arena = search->check->arena;
    const char *real = search->project && strstr(object, ".dir/") ? path_real(arena, object) : NULL;
    const char *path = real ? project_relative(search->project, real) : "";
    const char *own = strstr(path, "CMakeFiles/"), *rest = own ? strstr(own, ".dir/") : NULL;
    if (!rest || !search->project)
        return NULL;
    rest = str_replace(
        arena, path_join(arena, path_dir(arena, rest + strlen(".dir/")), path_stem(arena, rest)),
        "__/", "../");
    const char *source =
        path_normalize(arena, str_format(arena, "%s/%.*s%s", search->project->source_dir,
                                         (int)(own - path), path, rest));
    return path_is_file(source) ? source : NULL;
}

const char *source_of_object(const LinkSearch *search, const char *path)
{
    Arena *arena = search->check->arena;
    if (source_language(path))
        return path;
    const char *object = path_member(arena, path);
    if (!name_matches(object, OBJECT_FILES))
        return NULL;
    const char *exact = source_of_cmake_object(search, object);
    if (exact)
        return exact;
    /* CMake keeps the source's extension, and Automake may put the target's name in front. */
    const char *stem = path_stem(arena, object), *dash = strchr(stem, '-');
    const Strings *same_name = map_get(&search->files.by_name, stem);
    if (!same_name && dash)
        same_name = map_get(&search->files.by_name, dash + 1);
    if (!same_name)
        return NULL;
    vec_each (source, same_name)
        if (str_eq(path_base(path_dir(arena, *source)), path_base(path_dir(arena, object))))
            return *source;
    return same_name->at[0];
}

static SourceName name_in_source(Arena *arena, const SymbolName *name)
{
    if (str_starts(name->raw, "_ZT") || strstr(name->qualified, "::operator"))
        return (SourceName){name->identifier, .is_class = true};
    const Strings parts = str_split(arena, name->qualified, ":");
    return (SourceName){name->identifier, .scope = parts.len > 1 ? parts.at[parts.len - 2] : NULL};
}

SourcePlace source_find(const LinkSearch *search, const char *source, const SymbolName *name,
                        Site site)
{
    const SourceName written = name_in_source(search->check->arena, name);
    return lookup_in_unit(&search->files.by_name, source, &written,
                          site == SITE_DEFINITION    ? LOOK_FOR_DEFINITION
                          : site == SITE_DECLARATION ? LOOK_FOR_DECLARATION
                                                     : LOOK_FOR_MENTION);
}

SourcePlace *sources_defining(const LinkSearch *search, const Strings *sources,
                              const SymbolName *names, size_t count, bool is_for_linking)
{
    Arena *arena = search->check->arena;
    SourceName *written = arena_array(arena, SourceName, count);
    for (size_t i = 0; i < count; i++)
        written[i] = name_in_source(arena, &names[i]);
    return lookup_definitions(arena, sources, written, count, is_for_linking);
}

static const char *locate(const LinkSearch *search, const char *path, const SymbolName *name,
                          Site site)
{
    const char *source = source_of_object(search, path);
    const bool may_define = site == SITE_DEFINITION || site == SITE_DEFINING_FILE;
    if (!source && may_define && !is_system_path(path) &&
        search->located.entries.len < MAX_WIDE_LOOKUPS)
        source = sources_defining(search, &search->files.sources, name, 1, false)->path;
    if (!source || site == SITE_FILE || site == SITE_DEFINING_FILE)
        return source;
    SourcePlace place = source_find(search, source, name, site);
    if (!place.path && site != SITE_USE)
        place = source_find(search, source, name, SITE_USE);
    return place.path ? place_text(search->check->arena, place) : source;
}

const char *sources_locate(void *data, const char *path, const SymbolName *name, Site site)
{
    LinkSearch *search = data;
    Arena *arena = search->check->arena;
    const char *key = str_format(arena, "%d %s %s", (int)site, name->raw, path);
    if (!map_has(&search->located, key) && search->located.entries.len < MAX_LOOKUPS) {
        const char *place = locate(search, path, name, site);
        map_put(arena, &search->located, key, place ? str_copy(arena, place) : NULL);
    }
    return map_get(&search->located, key);
}
