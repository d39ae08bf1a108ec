#include "checks/predict/cover.h"

/* What a compiler's start and the usual headers cost, in bytes of a unit's own text. */
enum { OVERHEAD_BYTES = 40000 };

typedef struct {
    Unit *unit;
    Strings keys;
    double cost, gain; /* the latter: open keys for that cost, when they were last counted */
} CoverCandidate;

void cover_add(Cover *cover, Unit *unit, const char *key)
{
    Arena *arena = cover->arena;
    if (unit->wanted || unit->object) {
        map_add(arena, &cover->covered, key);
    } else if (!unit->failure) {
        CoverCandidate *candidate =
            map_obtain(arena, &cover->keys_of, str_format(arena, "%zu", unit->compile->number),
                       CoverCandidate);
        candidate->unit = unit;
        vec_push(arena, &candidate->keys, key);
    }
}

static void count_gain(const Cover *cover, CoverCandidate *candidate)
{
    size_t kept = 0;
    vec_each (key, &candidate->keys)
        if (!map_has(&cover->covered, *key))
            candidate->keys.at[kept++] = *key;
    candidate->keys.len = kept;
    candidate->gain = (double)kept / candidate->cost;
}

/* Gains only fall, so a candidate whose old one is below the best need not be counted again. */
static CoverCandidate *best_candidate(const Cover *cover)
{
    CoverCandidate *best = NULL;
    vec_each (entry, &cover->keys_of.entries) {
        CoverCandidate *candidate = entry->value;
        if (candidate->gain > (best ? best->gain : 0))
            count_gain(cover, candidate);
        if (candidate->gain > (best ? best->gain : 0))
            best = candidate;
    }
    return best;
}

bool cover_request(Cover *cover)
{
    vec_each (entry, &cover->keys_of.entries) {
        CoverCandidate *candidate = entry->value;
        const Unit *unit = candidate->unit;
        const size_t size = unit->source ? strlen(unit->source->text) : OVERHEAD_BYTES;
        strings_sort_unique(&candidate->keys);
        candidate->cost = (double)(unit_cost(unit) * (OVERHEAD_BYTES + size));
        count_gain(cover, candidate);
    }
    bool has_news = false;
    for (CoverCandidate *best; (best = best_candidate(cover));) {
        has_news |= unit_request(best->unit, EFFORT_QUICK);
        vec_each (key, &best->keys)
            map_add(cover->arena, &cover->covered, *key);
    }
    return has_news;
}
