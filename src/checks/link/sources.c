#include "checks/link/sources.h"

#include "base/path.h"
#include "checks/link/source_text.h"

enum { SEARCHED_LIMIT_MIB = 128, MOST_HEADERS_FOLLOWED = 64 };
/* Searching a text for this many names costs about as much as reading it. */
enum { NAMES_FOR_ONE_READ = 8 };
/* After this many answers, a fix gets no search of all sources; after that many, none at all. */
enum { MOST_WIDE_LOOKUPS = 8, MOST_LOOKUPS = 256 };

const char *place_text(Arena *arena, Place place)
{
    return str_format(arena, "%s:%u", place.path, place.line);
}

const char *source_of_object(const Nearby *nearby, const char *path)
{
    Arena *arena = nearby->check->arena;
    if (name_matches(path, SOURCE_FILES))
        return path;
    const char *member = str_ends(path, ")") ? strrchr(path, '(') : NULL;
    const char *object = member ? str_slice(arena, member + 1, strlen(member) - 2) : path;
    if (!name_matches(object, OBJECT_FILES))
        return NULL;
    /* CMake keeps the source's extension, and Automake may put the target's name in front. */
    const char *stem = path_stem(arena, object), *dash = strchr(stem, '-');
    const Strings *namesakes = map_get(&nearby->project.by_name, stem);
    if (!namesakes && dash)
        namesakes = map_get(&nearby->project.by_name, dash + 1);
    if (!namesakes)
        return NULL;
    vec_each (source, namesakes)
        if (str_eq(path_base(path_dir(arena, *source)), path_base(path_dir(arena, object))))
            return *source;
    return namesakes->at[0];
}

/* The compile's -I flags are not known, so the nearest header of that name stands in. */
static const char *included_file(const Nearby *nearby, const char *includer, const char *name)
{
    Arena *arena = nearby->check->arena;
    const char *beside = path_normalize(arena, path_join(arena, path_dir(arena, includer), name));
    const Strings *namesakes = map_get(&nearby->project.by_name, path_base(name));
    if (!namesakes || !*path_extension(name))
        return NULL;
    return strings_contain(namesakes, beside) ? beside : namesakes->at[0];
}

static Place place_in(const char *path, const char *text, const Sought *sought, Site site)
{
    const TextDefinition found = site == SITE_DEFINITION ? text_definition(text, sought)
                                 : site == SITE_DECLARATION
                                     ? (TextDefinition){.line = text_declaration(text, sought)}
                                     : (TextDefinition){.line = text_mention(text, sought)};
    return (Place){found.line ? path : NULL, found.line, found.storage};
}

Place source_find(const Nearby *nearby, const char *source, const Spelling *name, Site site)
{
    Arena *scratch = arena_create();
    const Sought sought = sought_in(scratch, source, name);
    Strings files = strings_of(scratch, source);
    Place place = {0};
    for (size_t i = 0; !place.path && i < files.len && i <= MOST_HEADERS_FOLLOWED; i++) {
        Error ignored; /* a fix then names the object instead */
        const char *text = file_read_text(scratch, files.at[i], &ignored);
        if (!text)
            continue;
        place = place_in(files.at[i], text, &sought, site);
        const Strings includes = text_includes(scratch, text);
        vec_each (include, &includes) {
            const char *file = included_file(nearby, files.at[i], *include);
            if (file && files.len <= MOST_HEADERS_FOLLOWED)
                strings_add_once(scratch, &files, file);
        }
    }
    arena_destroy(scratch);
    return place;
}

static bool can_be_linked(const char *text, const Sought *sought, Place place)
{
    return place.storage != STORAGE_STATIC &&
           (str_eq(sought->word, "main") || !text_definition(text, &(Sought){.word = "main"}).line);
}

Place *sources_defining(const Nearby *nearby, const Strings *sources, const Spelling *names,
                        size_t count, bool is_for_linking)
{
    Place *places = arena_array(nearby->check->arena, Place, count);
    size_t budget = (size_t)SEARCHED_LIMIT_MIB << 20, open = count;
    for (size_t s = 0; s < sources->len && open && budget; s++) {
        Arena *scratch = arena_create();
        Error ignored; /* what cannot be read is not advised */
        const char *text = file_read_text(scratch, sources->at[s], &ignored);
        const size_t size = text ? strlen(text) * (1 + open / NAMES_FOR_ONE_READ) : 0;
        budget -= size < budget ? size : budget;
        for (size_t i = 0; text && i < count; i++) {
            if (places[i].path)
                continue;
            const Sought sought = sought_in(scratch, sources->at[s], &names[i]);
            const Place place = place_in(sources->at[s], text, &sought, SITE_DEFINITION);
            if (place.path && (!is_for_linking || can_be_linked(text, &sought, place))) {
                places[i] = place;
                open--;
            }
        }
        arena_destroy(scratch);
    }
    return places;
}

static const char *locate(const Nearby *nearby, const char *path, const Spelling *name, Site site)
{
    const char *source = source_of_object(nearby, path);
    const bool may_define = site == SITE_DEFINITION || site == SITE_DEFINING_FILE;
    if (!source && may_define && !is_system_path(path) &&
        nearby->located.entries.len < MOST_WIDE_LOOKUPS)
        source = sources_defining(nearby, &nearby->project.sources, name, 1, false)->path;
    if (!source || site == SITE_FILE || site == SITE_DEFINING_FILE)
        return source;
    Place place = source_find(nearby, source, name, site);
    if (!place.path && site != SITE_USE)
        place = source_find(nearby, source, name, SITE_USE);
    return place.path ? place_text(nearby->check->arena, place) : source;
}

const char *sources_locate(void *data, const char *path, const Spelling *name, Site site)
{
    Nearby *nearby = data;
    Arena *arena = nearby->check->arena;
    const char *key = str_format(arena, "%d %s %s", (int)site, name->raw, path);
    if (!map_has(&nearby->located, key) && nearby->located.entries.len < MOST_LOOKUPS) {
        const char *place = locate(nearby, path, name, site);
        map_put(arena, &nearby->located, key, place ? str_copy(arena, place) : NULL);
    }
    return map_get(&nearby->located, key);
}
