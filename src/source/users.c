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

static void add_sites(const Sources *sources, Source *source, const Map *wanted, UseSites *sites)
{
    Arena *scratch = arena_create();
    const Outline outline = outline_read(scratch, source->text, KEEP_ALL_USES);
    vec_each (use, &outline.uses) {
        const MapEntry *entry = map_find(wanted, use->name, strlen(use->name));
        if (!entry)
            continue;
        UseSite site = {source, *use};
        site.use.name = entry->key;
        site.use.carrier = use->carrier ? str_copy(sources->arena, use->carrier) : NULL;
        vec_push(sources->arena, sites, site);
    }
    arena_destroy(scratch);
}

static UseSites sites_in(const Sources *sources, const SourceList *files, const Strings *names)
{
    const Strings needles = needles_for(sources->arena, names);
    Map wanted = {0};
    vec_each (name, names)
        map_add(sources->arena, &wanted, *name);
    UseSites sites = {0};
    vec_each (source, files)
        if (holds_any((*source)->text, &needles))
            add_sites(sources, *source, &wanted, &sites);
    return sites;
}

UseSites uses_of(const Sources *sources, const Strings *names)
{
    return sites_in(sources, &sources->all, names);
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
    const UseSites sites = sites_in(search->sources, files, &names);
    vec_each (site, &sites) {
        Source *source = site->source;
        if (cuda_only && !is_cuda_use(source, &site->use))
            continue;
        /* In a file that is compiled, even a static function may well reach the object. */
        const char *carrier = is_compilable(source->path) ? NULL : site->use.carrier;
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

UseSite use_site_for(const Sources *sources, Source *user, const char *name)
{
    const Strings names = strings_of(sources->arena, name);
    UseSites sites = sites_in(sources, &(SourceList){&user, 1, 1}, &names);
    if (!sites.len)
        sites = uses_of(sources, &names);
    UseSite best = {0};
    vec_each (site, &sites) {
        const bool is_better =
            !best.source || (site->use.guard == GUARD_CUDA && best.use.guard != GUARD_CUDA);
        if (is_better && source_sees(sources, user, site->source))
            best = *site;
    }
    return best;
}
