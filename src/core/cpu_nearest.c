/*
 * The rounds of a nearest-name search (see rounds.h) on the CPU. A task takes its candidates in
 * slabs that fit the L1 cache, and filters each slab for every query of its tile.
 */
#include "core/bulk.h"
#include "core/cpu.h"
#include "core/cpu_sketch.h"
#include "core/distance.h"

#include "base/pool.h"

#include <math.h>

enum {
    SLAB = 512,
    SKETCHES_PER_TASK = 1 << 12,
    TASKS_PER_THREAD = 64,
    WORK_PER_THREAD = 1 << 19, /* in pairs times radius; less is not worth a thread */
};

typedef struct {
    const Search *search;
    Sketcher *sketcher;
    Sketch *query_sketches;
    SketchBlock *blocks;
    SketchFilter *filter;
    Round round;
} NearestWork;

/* A query within one task. Its pattern and state are made on demand, since most never need them. */
typedef struct {
    uint32_t index;
    Pattern pattern;
    Word *state;
} Query;

static void sketch_queries(void *data, size_t begin, size_t end)
{
    const NearestWork *work = data;
    const Name *names = work->search->queries;
    for (size_t i = begin; i < end; i++)
        work->query_sketches[i] = sketch_of(work->sketcher, names[i].text, names[i].length);
}

static void sketch_candidates(void *data, size_t begin, size_t end)
{
    const NearestWork *work = data;
    const Name *names = work->search->candidates;
    for (size_t i = begin; i < end; i++) {
        if (i + FETCH_AHEAD < end)
            bulk_prefetch(names[i + FETCH_AHEAD].text, names[i + FETCH_AHEAD].length);
        const Sketch sketch = sketch_of(work->sketcher, names[i].text, names[i].length);
        for (size_t k = 0; k < COUNT_OF(sketch.octets); k++)
            work->blocks[i / BLOCK_SKETCHES].octets[k][i % BLOCK_SKETCHES] = sketch.octets[k];
    }
}

static void prepare_query(Arena *arena, Query *query, const Name *name)
{
    const size_t words = band_words(distance_limit(name->length), WORD_BITS);
    query->state = arena_array(arena, Word, 2 * words);
    query->pattern =
        (Pattern){arena_array(arena, Word, pattern_masks(name->length, WORD_BITS)), name->length};
    pattern_fill(&query->pattern, name->text);
}

/* The constant widths let the compiler keep a narrow band in registers. */
static uint32_t measure(const Query *query, const Name *name, uint32_t bound)
{
    const uint32_t words = band_words(bound, WORD_BITS);
    const Pattern pattern = query->pattern;
    Word state[4];
    if (words == 1)
        return distance_within(&pattern, name->text, name->length, bound, 1, state);
    if (words == 2)
        return distance_within(&pattern, name->text, name->length, bound, 2, state);
    return distance_within(&pattern, name->text, name->length, bound, words, query->state);
}

static Best best_for(const NearestWork *work, const Query *query)
{
    return __atomic_load_n(&work->search->best[query->index], __ATOMIC_RELAXED);
}

static void try_candidate(Arena *arena, const NearestWork *work, Query *query,
                          const Name *candidate)
{
    const Name *name = &work->search->queries[query->index];
    Best best = best_for(work, query);
    uint32_t bound;
    if (!can_improve(best, candidate->tag, work->round.radius,
                     abs_diff(name->length, candidate->length), &bound))
        return;
    if (!query->state)
        prepare_query(arena, query, name);
    const uint32_t distance = measure(query, candidate, bound);
    const Best found = best_of(distance, candidate->tag);
    while (distance <= bound && found < best &&
           !__atomic_compare_exchange_n(&work->search->best[query->index], &best, found, true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

static void try_slab(Arena *arena, const NearestWork *work, Query *query, uint32_t begin,
                     uint32_t count)
{
    const Name *names = work->search->candidates + begin;
    uint32_t passed[SLAB];
    size_t passes = work->filter(work->blocks + begin / BLOCK_SKETCHES,
                                 (count + BLOCK_SKETCHES - 1) / BLOCK_SKETCHES,
                                 &work->query_sketches[query->index],
                                 2 * best_bound(best_for(work, query), work->round.radius), passed);
    while (passes && passed[passes - 1] >= count)
        passes--;
    for (size_t i = 0; i < passes; i++)
        __builtin_prefetch(names[passed[i]].text);
    for (size_t i = 0; i < passes; i++)
        try_candidate(arena, work, query, &names[passed[i]]);
}

static void run_task(void *data, size_t task)
{
    const NearestWork *work = data;
    const Tile tile = round_task(&work->round, (uint32_t)task);
    Arena *arena = arena_create();
    Query queries[TILE_QUERIES];
    for (uint32_t i = 0; i < tile.count; i++)
        queries[i] = (Query){.index = work->round.open[tile.first + i]};
    for (uint32_t begin = tile.begin; begin < tile.end; begin += SLAB)
        for (uint32_t i = 0; i < tile.count; i++)
            try_slab(arena, work, &queries[i], begin, min_u32(SLAB, tile.end - begin));
    arena_destroy(arena);
}

static NearestWork prepare_work(Arena *arena, unsigned jobs, const Search *search)
{
    SketchFilter *filters[MAX_FILTERS];
    supported_filters(filters);
    NearestWork work = {
        .search = search,
        .sketcher = arena_new(arena, Sketcher),
        .query_sketches = bulk_array(arena, Sketch, search->query_count),
        .blocks = bulk_array(arena, SketchBlock, search->candidate_count / BLOCK_SKETCHES + 1),
        .filter = filters[0]};
    sketcher_init(work.sketcher);
    bulk_run(jobs, search->query_count, SKETCHES_PER_TASK, sketch_queries, &work);
    bulk_run(jobs, search->candidate_count, SKETCHES_PER_TASK, sketch_candidates, &work);
    return work;
}

bool cpu_nearest(unsigned jobs, Search *search, double time_budget)
{
    Arena *arena = arena_create();
    NearestWork work = prepare_work(arena, jobs, search);
    const Round *round = &work.round;
    double seconds_per_pair = 0; /* from the last round; a lower bound for the next */
    bool is_open;
    while ((is_open = search_plan(arena, search, jobs * TASKS_PER_THREAD, &work.round)) &&
           seconds_per_pair * (double)round->pairs <= time_budget) {
        const double start = bulk_clock();
        const uint64_t threads = round->pairs * round->radius / WORK_PER_THREAD + 1;
        pool_run(threads < jobs ? (unsigned)threads : jobs, round->task_count, run_task, &work);
        seconds_per_pair = (bulk_clock() - start) / (double)(round->pairs + 1);
        search->searched = round->radius + 1;
    }
    arena_destroy(arena);
    return !is_open;
}

/* The sampled queries have similar lengths, so that few candidates need sketches. */
double cpu_far_fraction(unsigned jobs, const Search *search)
{
    enum { MAX_SAMPLE = 256, CLOSE = 15 };
    const uint32_t first = search->query_count / 4 * 3;
    const uint32_t count = min_u32(MAX_SAMPLE, search->query_count / 16 + 1);
    const Name *queries = search->queries + first;
    if (distance_limit(queries[0].length) <= CLOSE)
        return 0;
    const uint32_t begin = candidates_shorter_than(search, queries[0].length - CLOSE);
    const uint32_t end = candidates_shorter_than(search, queries[count - 1].length + CLOSE + 1);
    Best best[MAX_SAMPLE];
    array_each (each, best)
        *each = best_of(CLOSE, NO_MATCH);
    cpu_nearest(jobs, &(Search){queries, search->candidates + begin, count, end - begin, best, 0},
                INFINITY);
    uint32_t far = 0;
    for (uint32_t i = 0; i < count; i++)
        far += (uint32_t)best[i] == NO_MATCH;
    return (double)far / count;
}
