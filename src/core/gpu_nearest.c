/*
 * The rounds of a nearest-name search (see rounds.h) on a GPU. They are run for each combination of
 * a batch of queries and a batch of candidates.
 */
#include "core/distance.h"
#include "core/gpu_transfer.h"

enum { THREADS_PER_MULTIPROCESSOR = 1024, TASKS_PER_WARP = 16 };

static SketchJob send_sketched(Gpu *gpu, Arena *arena, const Batch *batch, bool with_tags)
{
    SketchJob job = {gpu_send_names(gpu, arena, batch, with_tags),
                     gpu_alloc(gpu, arena, batch->count * sizeof(Sketch))};
    gpu_run(gpu, "sketch_names", (size_t)batch->count * TEAM, &job);
    return job;
}

static void send_queries(Gpu *gpu, Arena *arena, NearestJob *job, const Batch *batch)
{
    uint64_t *starts = arena_array(arena, uint64_t, batch->count + 1);
    for (uint32_t i = 0; i < batch->count; i++)
        starts[i + 1] = starts[i] + pattern_masks(batch->names[i].length, DEVICE_WORD_BITS);
    const size_t bytes = starts[batch->count] * sizeof *job->masks;
    job->queries = send_sketched(gpu, arena, batch, false);
    job->mask_starts = gpu_send(gpu, arena, starts, batch->count * sizeof *starts);
    job->masks = gpu_alloc(gpu, arena, bytes);
    gpu_clear(gpu, job->masks, bytes);
    gpu_run(gpu, "fill_patterns", (size_t)batch->count * WARP_THREADS, job);
}

/* No round has more open queries or tiles than the batch has queries. */
static void allocate_rounds(Gpu *gpu, Arena *arena, NearestJob *job, size_t queries)
{
    job->round.open = gpu_alloc(gpu, arena, queries * sizeof *job->round.open);
    job->round.tiles = gpu_alloc(gpu, arena, queries * sizeof *job->round.tiles);
    job->round.task_ends = gpu_alloc(gpu, arena, queries * sizeof *job->round.task_ends);
    job->next_task = gpu_alloc(gpu, arena, sizeof *job->next_task);
}

static void send_round(Gpu *gpu, NearestJob *job, const Round *round)
{
    const Round device = job->round;
    gpu_copy_in(gpu, device.open, round->open, round->open_count * sizeof *device.open);
    gpu_copy_in(gpu, device.tiles, round->tiles, round->tile_count * sizeof *device.tiles);
    gpu_copy_in(gpu, device.task_ends, round->task_ends,
                round->tile_count * sizeof *device.task_ends);
    gpu_clear(gpu, job->next_task, sizeof *job->next_task);
    job->round = *round;
    job->round.open = device.open;
    job->round.tiles = device.tiles;
    job->round.task_ends = device.task_ends;
}

static uint32_t resident_threads(const Gpu *gpu)
{
    return gpu->multiprocessors * THREADS_PER_MULTIPROCESSOR;
}

/* Bands too wide for registers go in device memory. Run as many threads as fit an eighth of it. */
static void run_wide_round(Gpu *gpu, Arena *arena, NearestJob *job)
{
    const size_t bytes_per_block = sizeof *job->bands * 2 * job->band_words * BLOCK_THREADS;
    const size_t affordable = gpu->memory / 8 / bytes_per_block + 1;
    const size_t resident = resident_threads(gpu) / BLOCK_THREADS;
    const size_t blocks = affordable < resident ? affordable : resident;
    job->bands = gpu_alloc(gpu, arena, blocks * bytes_per_block);
    gpu_run(gpu, "search_wide", blocks * BLOCK_THREADS, job);
}

static void run_round(Gpu *gpu, NearestJob *job, const Round *round)
{
    Arena *arena = arena_create();
    context_trace(gpu->run, "GPU: %u names unmatched at an edit distance of %u, in %.3g pairs",
                  round->open_count, round->radius, (double)round->pairs);
    send_round(gpu, job, round);
    job->band_words = band_words(round->radius, DEVICE_WORD_BITS);
    if (job->band_words > MAX_REGISTER_BAND_WORDS)
        run_wide_round(gpu, arena, job);
    else
        gpu_run(gpu, str_format(arena, "search_%u", job->band_words), resident_threads(gpu), job);
    arena_destroy(arena);
}

/* PART is the search, restricted to the job's candidates and this batch of QUERIES. */
static void search_part(Gpu *gpu, NearestJob *job, Search part, const Batch *queries)
{
    Arena *arena = arena_create();
    const size_t bytes = part.query_count * sizeof *part.best;
    const uint32_t tasks = resident_threads(gpu) / WARP_THREADS * TASKS_PER_WARP;
    send_queries(gpu, arena, job, queries);
    allocate_rounds(gpu, arena, job, part.query_count);
    job->best = gpu_send(gpu, arena, part.best, bytes);
    for (Round round; !gpu->has_failed && search_plan(arena, &part, tasks, &round);) {
        if (round.task_count) {
            run_round(gpu, job, &round);
            gpu_fetch(gpu, part.best, job->best, bytes);
        }
        part.searched = round.radius + 1;
    }
    arena_destroy(arena);
}

bool gpu_nearest(Gpu *gpu, const Search *search)
{
    /* A query's pattern has 4 rows of masks, and 7/4 of a row for each 32 bytes. */
    const size_t row = MASKS * sizeof(uint32_t);
    const Overhead per_query = {sizeof(Sketch) + 2 * sizeof(Best) + sizeof(Tile) + 4 * row,
                                row / 2};
    Arena *arena = arena_create();
    gpu_enter(gpu);
    const Batches query_batches =
        gpu_split_batches(gpu, arena, search->queries, search->query_count, per_query);
    const Batches candidate_batches = gpu_split_batches(
        gpu, arena, search->candidates, search->candidate_count, (Overhead){sizeof(Sketch), 0});
    vec_each (candidates, &candidate_batches) {
        Arena *resident = arena_create();
        NearestJob job = {.candidates = send_sketched(gpu, resident, candidates, true)};
        vec_each (queries, &query_batches)
            search_part(gpu, &job,
                        (Search){queries->names, candidates->names, queries->count,
                                 candidates->count, search->best + queries->first,
                                 search->searched},
                        queries);
        arena_destroy(resident);
    }
    arena_destroy(arena);
    return !gpu->has_failed;
}
