/*
 * Chooses a back end for each job, and falls back to the CPU if the GPU fails. There are two kinds
 * of job:
 * - An exact match builds a hash table of the definitions (table.h), and looks each reference up in
 *   it. cpu_match.c and gpu_match.c implement it.
 * - A nearest-name search sorts the names by length (search.c), and works in rounds of growing
 *   radius (rounds.h). Cheap filters reject most pairs, and distance.h measures the rest.
 *   cpu_nearest.c and gpu_nearest.c implement it.
 *
 * The headers that hold these algorithms are compiled both as C and into the kernels in cuda/,
 * which is why the back ends agree.
 *
 * A GPU takes about a quarter of a second to start. So it starts on a separate thread, and with
 * --backend=auto only for a job on which the cost model below expects it to win that time back. If
 * a search turns out slower than estimated, the CPU stops between rounds and the GPU resumes it.
 */
#include "core/engine.h"

#include "base/pool.h"
#include "core/bulk.h"
#include "core/cpu.h"
#include "core/gpu.h"
#include "core/image.h"

#include <math.h>
#include <stdlib.h>

/* The driver opens eight channels to the device by default. One is enough, and saves 90 ms. */
#define CHANNELS_VARIABLE "CUDA_DEVICE_MAX_CONNECTIONS"

typedef enum { GPU_UNTRIED, GPU_STARTING, GPU_STARTED } GpuStage;

struct Engine {
    const Context *context;
    Backend backend;
    Gpu gpu;
    GpuStage stage;
    bool has_gpu;
    pthread_t starter;
};

/*
 * The estimated seconds that a job takes. The formulas are fitted to bench/core.sh on an H200 with
 * 16 CPU cores, with names of 176 bytes on average.
 */
typedef struct {
    double cpu;
    double gpu; /* without GPU_START_SECONDS */
} Cost;

/* The time that starting and stopping a GPU adds to a process. */
#define GPU_START_SECONDS 0.28

/*
 * A pessimistic far fraction. For real names that are not among the candidates, it is about 0.06.
 */
#define HIGH_FAR_FRACTION 0.25

static const double nanosecond = 1e-9, picosecond = 1e-12;

static Cost match_cost(unsigned threads, size_t names)
{
    const double gathering = 55.0 / threads, bus = 4.7;
    return (Cost){.cpu = (double)names * nanosecond * 190 / threads,
                  .gpu = 1e-3 + (double)names * nanosecond * (gathering > bus ? gathering : bus)};
}

/* FAR_FRACTION is the result of cpu_far_fraction(), or a guess at it. */
static Cost nearest_cost(unsigned threads, size_t queries, size_t candidates, double far_fraction)
{
    const double names = (double)(queries + candidates);
    const double pairs = (double)queries * (double)candidates * (1 + 100 * far_fraction);
    return (Cost){.cpu = (names * nanosecond * 500 + pairs * picosecond * 54) / threads,
                  .gpu =
                      5e-3 + names * nanosecond * (5 + 160.0 / threads) + pairs * picosecond / 12};
}

static bool find_gpu(Engine *engine, Error *error)
{
    engine->has_gpu = gpu_find(&engine->gpu, error);
    return engine->has_gpu;
}

static void *start_gpu(void *data)
{
    Engine *engine = data;
    Error why_absent;
    if (engine->has_gpu || find_gpu(engine, &why_absent))
        gpu_start(&engine->gpu, engine->context);
    else
        context_trace(engine->context, "no usable GPU: %s", why_absent.text);
    return NULL;
}

static void begin_start(Engine *engine)
{
    if (!engine->has_gpu)
        setenv(CHANNELS_VARIABLE, "1", false);
    engine->starter = thread_start(start_gpu, engine);
    engine->stage = GPU_STARTING;
}

/* Waits for the start that begin_start() began, and returns whether the GPU is usable. */
static bool await_gpu(Engine *engine)
{
    if (engine->stage == GPU_STARTING)
        pthread_join(engine->starter, NULL);
    engine->stage = GPU_STARTED;
    return engine->has_gpu && !gpu_failure(&engine->gpu);
}

static void close_engine(void *data)
{
    Engine *engine = data;
    if (engine->stage != GPU_UNTRIED)
        await_gpu(engine);
    gpu_stop(&engine->gpu);
}

Engine *engine_open(const Context *context, Backend backend, Error *error)
{
    Engine *engine = arena_new(context->arena, Engine);
    engine->context = context;
    engine->backend = backend == BACKEND_AUTO && !gpu_image ? BACKEND_CPU : backend;
    arena_defer(context->arena, close_engine, engine);
    if (backend != BACKEND_GPU)
        return engine;
    Error why_absent;
    setenv(CHANNELS_VARIABLE, "1", false);
    if (!find_gpu(engine, &why_absent)) {
        error_set(error, "no usable GPU: %s", why_absent.text);
        return NULL;
    }
    begin_start(engine);
    return engine;
}

static unsigned usable_threads(const Engine *engine)
{
    return min_u32(engine->context->jobs, pool_processors());
}

/* Returns the seconds that the CPU may spend on a job before the GPU is the better choice. */
static double time_budget(const Engine *engine, Cost cost)
{
    if (engine->backend != BACKEND_AUTO)
        return engine->backend == BACKEND_GPU ? -1 : INFINITY;
    return cost.gpu + (engine->stage == GPU_UNTRIED ? GPU_START_SECONDS : 0);
}

static Gpu *obtain_gpu(Engine *engine)
{
    if (engine->stage == GPU_UNTRIED)
        begin_start(engine);
    return await_gpu(engine) ? &engine->gpu : NULL;
}

void engine_expect_nearest(Engine *engine, size_t queries, size_t candidates)
{
    const Cost cost = nearest_cost(usable_threads(engine), queries, candidates, 0);
    if (engine->stage == GPU_UNTRIED && cost.cpu > time_budget(engine, cost))
        begin_start(engine);
}

static uint32_t *no_matches(Arena *arena, size_t count)
{
    return memset(arena_array(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

uint32_t *engine_match(Engine *engine, Arena *arena, const Names *references,
                       const Names *definitions, const Scopes *scopes)
{
    if (!references->len || !definitions->len)
        return no_matches(arena, references->len);
    uint32_t *answers = bulk_array(arena, uint32_t, references->len);
    const Cost cost = match_cost(usable_threads(engine), references->len + definitions->len);
    Gpu *gpu = cost.cpu > time_budget(engine, cost) ? obtain_gpu(engine) : NULL;
    const bool on_gpu = gpu && gpu_match(gpu, references, definitions, scopes, answers);
    if (!on_gpu)
        cpu_match(engine->context->jobs, references, definitions, scopes, answers);
    context_trace(engine->context, "matched %zu names with %zu on the %s", references->len,
                  definitions->len, on_gpu ? "GPU" : "CPU");
    return answers;
}

/*
 * The cost of a search also depends on how distant the nearest names are. A sample estimates that,
 * but only if it could change the choice of back end.
 */
static Cost search_cost(const Engine *engine, const Search *search)
{
    const unsigned threads = usable_threads(engine);
    const Cost near = nearest_cost(threads, search->query_count, search->candidate_count, 0);
    const Cost far =
        nearest_cost(threads, search->query_count, search->candidate_count, HIGH_FAR_FRACTION);
    if (near.cpu > time_budget(engine, near) || far.cpu <= time_budget(engine, far))
        return near;
    return nearest_cost(threads, search->query_count, search->candidate_count,
                        cpu_far_fraction(engine->context->jobs, search));
}

/* Returns whether the GPU finished the search. The CPU stops if it would exceed its budget. */
static bool run_search(Engine *engine, Search *search)
{
    const unsigned jobs = engine->context->jobs;
    const Cost cost = search_cost(engine, search);
    if (cost.cpu <= time_budget(engine, cost) &&
        cpu_nearest(jobs, search, time_budget(engine, cost)))
        return false;
    Gpu *gpu = obtain_gpu(engine);
    if (gpu && gpu_nearest(gpu, search))
        return true;
    cpu_nearest(jobs, search, INFINITY);
    return false;
}

uint32_t *engine_nearest(Engine *engine, Arena *arena, const Names *queries,
                         const Names *candidates)
{
    uint32_t *answers = no_matches(arena, queries->len);
    if (!queries->len || !candidates->len)
        return answers;
    engine_expect_nearest(engine, queries->len, candidates->len);
    Arena *scratch = arena_create();
    Search search = search_begin(scratch, engine->context->jobs, queries, candidates);
    const bool on_gpu = run_search(engine, &search);
    search_answer(&search, answers);
    arena_destroy(scratch);
    context_trace(engine->context,
                  "searched for the nearest match to %zu names among %zu on the %s", queries->len,
                  candidates->len, on_gpu ? "GPU" : "CPU");
    return answers;
}

const char *engine_gpu_failure(Engine *engine)
{
    return engine->stage == GPU_UNTRIED || await_gpu(engine) ? NULL : gpu_failure(&engine->gpu);
}

const char *engine_gpu_support(void)
{
    return gpu_image_architectures;
}
