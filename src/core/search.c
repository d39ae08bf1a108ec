#include "core/search.h"

#include "core/bulk.h"
#include "core/distance.h"

enum { MIN_SHARE = 1 << 15 };

typedef struct {
    uint32_t min, max;
} Lengths;

/* A parallel counting sort by length. Names outside the range `lengths` are dropped. */
typedef struct {
    const Name *names;
    Lengths lengths;
    size_t share;     /* how many names each thread takes */
    uint32_t *places; /* [thread][length]: first a count, then the next output index */
    Name *sorted;     /* NULL while counting */
} Sort;

static void sort_share(void *data, size_t begin, size_t end)
{
    const Sort sort = *(const Sort *)data;
    const size_t span = (size_t)sort.lengths.max - sort.lengths.min + 1;
    uint32_t *places = sort.places + begin / sort.share * span;
    for (size_t i = begin; i < end; i++) {
        const uint32_t key = sort.names[i].length - sort.lengths.min;
        if (key >= span)
            continue;
        if (sort.sorted)
            sort.sorted[places[key]] =
                (Name){sort.names[i].text, sort.names[i].length, (uint32_t)i};
        places[key]++;
    }
}

static Name *sort_by_length(Arena *arena, unsigned jobs, const Names *names, Lengths lengths,
                            uint32_t *count)
{
    const size_t span = (size_t)lengths.max - lengths.min + 1;
    const size_t share = names->len / jobs + span + MIN_SHARE, shares = names->len / share + 1;
    Sort sort = {names->at, lengths, share, arena_array(arena, uint32_t, shares * span), NULL};
    bulk_run(jobs, names->len, share, sort_share, &sort);
    *count = 0;
    for (size_t key = 0; key < span; key++)
        for (size_t i = key; i < shares * span; i += span) {
            const uint32_t place = *count;
            *count += sort.places[i];
            sort.places[i] = place;
        }
    sort.sorted = bulk_array(arena, Name, *count);
    bulk_run(jobs, names->len, share, sort_share, &sort);
    return sort.sorted;
}

static Lengths widened(Lengths lengths, uint32_t length, uint32_t bound)
{
    return (Lengths){min_u32(lengths.min, length - bound), max_u32(lengths.max, length + bound)};
}

Search search_begin(Arena *arena, unsigned jobs, const Names *queries, const Names *candidates)
{
    Lengths near = {queries->len ? UINT32_MAX : 0, 0};
    vec_each (query, queries)
        near = widened(near, query->length, distance_limit(query->length));
    Search search = {.best = arena_array(arena, Best, queries->len)};
    search.queries = sort_by_length(arena, jobs, queries, near, &search.query_count);
    search.candidates = sort_by_length(arena, jobs, candidates, near, &search.candidate_count);
    for (uint32_t i = 0; i < search.query_count; i++)
        search.best[i] = best_of(distance_limit(search.queries[i].length), NO_MATCH);
    return search;
}

void search_answer(const Search *search, uint32_t *answers)
{
    for (uint32_t i = 0; i < search->query_count; i++)
        answers[search->queries[i].tag] = (uint32_t)search->best[i];
}

uint32_t candidates_shorter_than(const Search *search, uint32_t length)
{
    uint32_t low = 0, high = search->candidate_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (search->candidates[middle].length < length)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Makes a tile of the open queries from FIRST on whose lengths, and so candidates, are similar. */
static Tile make_tile(const Search *search, const Round *round, uint32_t first)
{
    const uint32_t longest = search->queries[round->open[first]].length + round->radius / 2;
    Lengths lengths = {UINT32_MAX, 0};
    uint32_t count = 0;
    for (; count < min_u32(TILE_QUERIES, round->open_count - first); count++) {
        const uint32_t query = round->open[first + count], length = search->queries[query].length;
        if (length > longest)
            break;
        lengths = widened(lengths, length, best_bound(search->best[query], round->radius));
    }
    const uint32_t begin = candidates_shorter_than(search, lengths.min);
    const uint32_t end = candidates_shorter_than(search, lengths.max + 1);
    return (Tile){first, count, begin < end ? begin - begin % SLICE_STEP : 0,
                  begin < end ? end : 0};
}

static void split_into_tasks(Arena *arena, Round *round, uint32_t tasks)
{
    uint64_t span = 0;
    for (const Tile *tile = round->tiles; tile < round->tiles + round->tile_count; tile++) {
        span += tile->end - tile->begin;
        round->pairs += (uint64_t)(tile->end - tile->begin) * tile->count;
    }
    const uint64_t steps = span / tasks / SLICE_STEP + 1;
    round->slice = (uint32_t)(steps < UINT16_MAX ? steps : UINT16_MAX) * SLICE_STEP;
    round->task_ends = arena_array(arena, uint32_t, round->tile_count);
    for (uint32_t i = 0; i < round->tile_count; i++) {
        const Tile *tile = &round->tiles[i];
        round->task_count += (tile->end - tile->begin + round->slice - 1) / round->slice;
        round->task_ends[i] = round->task_count;
    }
}

bool search_plan(Arena *arena, const Search *search, uint32_t tasks, Round *round)
{
    /* The radius is one less than a power of two, so that the band fills its words. */
    *round = (Round){.radius = search->searched ? 2 * search->searched - 1 : 1,
                     .open = arena_array(arena, uint32_t, search->query_count)};
    for (uint32_t i = 0; i < search->query_count; i++)
        if (best_bound(search->best[i], round->radius) >= search->searched)
            round->open[round->open_count++] = i;
    round->tiles = arena_array(arena, Tile, round->open_count);
    for (uint32_t first = 0; first < round->open_count;
         first += round->tiles[round->tile_count++].count)
        round->tiles[round->tile_count] = make_tile(search, round, first);
    split_into_tasks(arena, round, tasks);
    return round->open_count > 0;
}
