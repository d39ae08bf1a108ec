#include "source/users.h"

#include "diagnose/libraries.h"

bool is_cuda_use(const Source *source, const Use *use)
{
    return source->is_cuda_only || use->guard == GUARD_CUDA || use->guard == GUARD_NO_CUDA ||
           (use->is_call && cuda_library_of_symbol(use->name));
}

/* Names from one component start alike, so a few searches find the files for hundreds of them. */
static Strings needles_for(Arena *arena, const Strings *names)
{
    enum { FEW_NAMES = 4, NEEDLE_LENGTH = 11 };
    if (names->len <= FEW_NAMES)
        return *names;
    Strings needles = {0};
    vec_each (name, names)
        vec_push(arena, &needles, str_slice(arena, *name, strnlen(*name, NEEDLE_LENGTH)));
    strings_sort_unique(&needles);
    return needles;
}

static bool holds_any(const char *text, const Strings *needles)
{
    vec_each (needle, needles)
        if (strstr(text, *needle))
            return true;
    return false;
}

static void add_sightings(const Sources *sources, Source *source, const Map *wanted,
                          Sightings *sightings)
{
    Arena *scratch = arena_create();
    const Outline outline = outline_read(scratch, source->text, KEEP_ALL_USES);
    vec_each (use, &outline.uses) {
        const MapEntry *entry = map_find(wanted, use->name, strlen(use->name));
        if (!entry)
            continue;
        Sighting sighting = {source, *use};
        sighting.use.name = entry->key;
        sighting.use.carrier = use->carrier ? str_copy(sources->arena, use->carrier) : NULL;
        vec_push(sources->arena, sightings, sighting);
    }
    arena_destroy(scratch);
}

static Sightings sightings_in(const Sources *sources, const SourceList *files, const Strings *names)
{
    const Strings needles = needles_for(sources->arena, names);
    Map wanted = {0};
    vec_each (name, names)
        map_add(sources->arena, &wanted, *name);
    Sightings sightings = {0};
    vec_each (source, files)
        if (holds_any((*source)->text, &needles))
            add_sightings(sources, *source, &wanted, &sightings);
    return sightings;
}

Sightings sightings_of(const Sources *sources, const Strings *names)
{
    return sightings_in(sources, &sources->all, names);
}

typedef struct {
    const Sources *sources;
    Map followed; /* "FILE CARRIER" for each carrier, and the path of each user */
    SourceList users;
} Search;

static void follow(Search *search, const SourceList *files, const char *name, bool cuda_only)
{
    Arena *arena = search->sources->arena;
    const Strings names = strings_of(arena, name);
    const Sightings sightings = sightings_in(search->sources, files, &names);
    vec_each (sighting, &sightings) {
        Source *source = sighting->source;
        if (cuda_only && !is_cuda_use(source, &sighting->use))
            continue;
        /* In a file that is compiled, even a static function may well reach the object. */
        const char *carrier = is_compilable(source->path) ? NULL : sighting->use.carrier;
        if (!map_add(arena, &search->followed,
                     str_format(arena, "%s %s", source->path, carrier ? carrier : "")))
            continue;
        const SourceList includers = sources_including(search->sources, source);
        if (carrier)
            follow(search, &includers, carrier, false);
        vec_each (user, &includers)
            if (!carrier && is_compilable((*user)->path) &&
                map_add(arena, &search->followed, (*user)->path))
                vec_push(arena, &search->users, *user);
    }
}

SourceList users_through(const Sources *sources, Source *header, const char *carrier)
{
    Search search = {.sources = sources};
    const SourceList includers = sources_including(sources, header);
    follow(&search, &includers, carrier, false);
    return search.users;
}

SourceList cuda_users_of(const Sources *sources, const char *name)
{
    Search search = {.sources = sources};
    follow(&search, &sources->all, name, true);
    return search.users;
}

Sighting sighting_for(const Sources *sources, Source *user, const char *name)
{
    const Strings names = strings_of(sources->arena, name);
    Sightings sightings = sightings_in(sources, &(SourceList){&user, 1, 1}, &names);
    if (!sightings.len)
        sightings = sightings_of(sources, &names);
    Sighting best = {0};
    vec_each (sighting, &sightings) {
        const bool is_better =
            !best.source || (sighting->use.guard == GUARD_CUDA && best.use.guard != GUARD_CUDA);
        if (is_better && source_sees(sources, user, sighting->source))
            best = *sighting;
    }
    return best;
}
