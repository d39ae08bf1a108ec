#include "source/users.h"

/* One entry in the chain of a name's uses, from the last to the first. */
typedef struct UseLink {
    Source *source;
    const Use *use;
    const struct UseLink *next;
} UseLink;

/* A healthy tree never needs this index, so it waits for the first question. */
static void index_uses(Sources *sources)
{
    for (; sources->indexed_sources < sources->all.len; sources->indexed_sources++) {
        Source *source = sources->all.at[sources->indexed_sources];
        UseLink *link = arena_array(sources->arena, UseLink, source->outline.uses.len);
        vec_each (use, &source->outline.uses) {
            if (use->scoping == USE_MEMBER && str_ends(source->path, ".c"))
                continue;
            if (!use->identifier)
                use->identifier = sources_identifier(sources, use->name);
            *link = (UseLink){source, use, use->identifier->uses};
            use->identifier->uses = link++;
        }
    }
}

static const UseLink *last_use_of(Sources *sources, const char *name)
{
    index_uses(sources);
    const Identifier *identifier = map_get(&sources->identifiers, name);
    return identifier ? identifier->uses : NULL;
}

UseSites uses_of(Sources *sources, const Strings *names)
{
    UseSites sites = {0};
    vec_each (name, names) {
        const UseLink *last = last_use_of(sources, *name);
        size_t count = 0;
        for (const UseLink *link = last; link; link = link->next)
            count++;
        vec_reserve(sources->arena, &sites, count);
        size_t i = sites.len += count;
        for (const UseLink *link = last; link; link = link->next)
            sites.at[--i] = (UseSite){link->source, *link->use};
    }
    return sites;
}

static int relevance(Sources *sources, const Source *user, const UseLink *link)
{
    if (link->source != user && (link->source->is_compilable && !link->source->includers.len))
        return 0;
    const int nearness = link->source == user ? 3 : source_sees(sources, user, link->source);
    return nearness ? nearness + (branch_guard(link->use->branch) == GUARD_CUDA) : 0;
}

UseSite use_site_for(Sources *sources, const Source *user, const char *name)
{
    UseSite best = {0};
    int best_relevance = 1;
    for (const UseLink *link = last_use_of(sources, name); link; link = link->next) {
        const int its = relevance(sources, user, link);
        if (its >= best_relevance) {
            best = (UseSite){link->source, *link->use};
            best_relevance = its;
        }
    }
    return best;
}
