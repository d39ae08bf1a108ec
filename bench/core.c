/*
 * Benchmarks src/core alone, for bench/core.sh. NAMES is a file of real names, one on each line.
 *
 *   core collect DIRECTORY...     prints such a file
 *   core print JOB NAMES M N      prints the job's M queries, then its N candidates
 *   core time JOB NAMES M N       times it on both back ends, and compares their answers
 *   core race JOB NAMES M N       times it on `auto`, `cpu` and `gpu`, start and stop included
 *   core comm FILE1 FILE2         prints the lines of FILE1 that FILE2 lacks, on one thread
 *
 * JOB is `exact`, `nearest` (queries are edited candidates) or `held-out` (they are real names
 * that were kept out of the candidates). With PROFILE set, it prints each kernel's time.
 */
#include "base/pool.h"
#include "core/bulk.h"
#include "core/cpu.h"
#include "core/engine.h"
#include "core/gpu.h"
#include "corpus.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A result is the median of RUNS runs, but a CPU run of LONG_SECONDS or more is not repeated. */
enum { MAX_EDITS = 8, RUNS = 3, LONG_SECONDS = 3, BUS_PROBE_BYTES = 256 << 20 };

typedef struct {
    bool is_exact;
    Names queries, candidates;
} Job;

typedef struct {
    double seconds, kernel_seconds;
} Timing;

static const Context *context_for(Arena *arena, unsigned jobs)
{
    Context *context = arena_new(arena, Context);
    *context = (Context){.arena = arena, .jobs = jobs, .verbose = getenv("PROFILE")};
    return context;
}

static Names read_names(Arena *arena, const char *path)
{
    Names names = {0};
    Error error;
    if (!corpus_read(arena, path, &names, &error))
        die(str_format(arena, "%s: %s", path, error.text));
    return names;
}

static Job make_job(Arena *arena, char **words)
{
    Names real = read_names(arena, words[1]);
    const size_t queries = strtoul(words[2], NULL, 10), candidates = strtoul(words[3], NULL, 10);
    Job job = {.is_exact = str_eq(words[0], "exact")};
    corpus_shuffle(&real);
    if (str_eq(words[0], "held-out")) {
        if (queries >= real.len)
            die("too few real names");
        real.len -= queries;
        job.queries = (Names){real.at + real.len, queries, queries};
    }
    job.candidates = corpus_scale(arena, &real, candidates);
    if (!job.queries.len)
        job.queries = corpus_mutate(arena, &job.candidates,
                                    (Mutation){queries, MAX_EDITS, job.is_exact ? 10 : 100, 2});
    return job;
}

static void print_name(const Name *name)
{
    fwrite_unlocked(name->text, 1, name->length, stdout);
    putchar_unlocked('\n');
}

static void print_job(const Job *job)
{
    vec_each (name, &job->queries)
        print_name(name);
    vec_each (name, &job->candidates)
        print_name(name);
}

/* Runs JOB on the GPU, or on the CPU if GPU is NULL. */
static Timing run_job(const Job *job, Gpu *gpu, uint32_t *answers)
{
    Arena *arena = arena_create();
    const double start = bulk_clock(), kernel_start = gpu ? gpu->kernel_seconds : 0;
    if (job->is_exact && gpu) {
        gpu_match(gpu, &job->queries, &job->candidates, NULL, answers);
    } else if (job->is_exact) {
        cpu_match(pool_processors(), &job->queries, &job->candidates, NULL, answers);
    } else {
        Search search = search_begin(arena, pool_processors(), &job->queries, &job->candidates);
        if (gpu)
            gpu_nearest(gpu, &search);
        else
            cpu_nearest(pool_processors(), &search, INFINITY);
        search_answer(&search, answers);
    }
    arena_destroy(arena);
    if (gpu && gpu_failure(gpu))
        die(gpu_failure(gpu));
    return (Timing){bulk_clock() - start, gpu ? gpu->kernel_seconds - kernel_start : 0};
}

static int by_seconds(const void *a, const void *b)
{
    const double left = ((const Timing *)a)->seconds, right = ((const Timing *)b)->seconds;
    return (left > right) - (left < right);
}

static Timing median(Timing timings[RUNS])
{
    qsort(timings, RUNS, sizeof *timings, by_seconds);
    return timings[RUNS / 2];
}

static Timing median_run(const Job *job, Gpu *gpu, uint32_t *answers)
{
    Timing timings[RUNS];
    array_each (timing, timings) {
        memset(answers, gpu ? 0xa5 : 0x5a, job->queries.len * sizeof *answers);
        *timing = run_job(job, gpu, answers);
        if (timings[0].seconds >= LONG_SECONDS && !gpu)
            return timings[0];
    }
    return median(timings);
}

/* Returns the best rate, in bytes per second, of one large copy from pinned memory. */
static double bus_rate(Gpu *gpu)
{
    Arena *arena = arena_create();
    void *address = gpu_alloc(gpu, arena, BUS_PROBE_BYTES);
    void *pinned = memset(bulk_array(arena, char, BUS_PROBE_BYTES), 'x', BUS_PROBE_BYTES);
    double best = 0;
    (void)gpu_call(gpu, "pin host memory", pin, pinned, BUS_PROBE_BYTES, 0);
    for (int run = 0; run < RUNS; run++) {
        const double start = bulk_clock();
        if (!gpu_call(gpu, "copy", copy_in, address, pinned, BUS_PROBE_BYTES, NULL) ||
            !gpu_call(gpu, "copy", await_stream, NULL))
            die(gpu_failure(gpu));
        const double rate = BUS_PROBE_BYTES / (bulk_clock() - start);
        best = rate > best ? rate : best;
    }
    gpu->driver.unpin(pinned);
    arena_destroy(arena);
    return best;
}

static size_t total_bytes(const Names *names)
{
    size_t bytes = 0;
    vec_each (name, names)
        bytes += name->length;
    return bytes;
}

/* Prints shell assignments. Times are in milliseconds. */
static void time_job(Arena *arena, const Job *job)
{
    const size_t count = job->queries.len;
    const size_t bytes = total_bytes(&job->queries) + total_bytes(&job->candidates);
    uint32_t *expected = bulk_array(arena, uint32_t, count);
    uint32_t *answers = bulk_array(arena, uint32_t, count);
    const Timing cpu = median_run(job, NULL, expected);
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += expected[i] != NO_MATCH;
    printf("megabytes=%zu found=%zu cpu=%.1f\n", bytes / 1000000, found, 1e3 * cpu.seconds);
    Gpu *gpu = arena_new(arena, Gpu);
    Error error;
    if (!gpu_find(gpu, &error))
        die(error.text);
    gpu_start(gpu, context_for(arena, pool_processors()));
    const Timing timing = median_run(job, gpu, answers);
    if (memcmp(answers, expected, count * sizeof *answers) != 0)
        die("the back ends disagree");
    const double rate = bus_rate(gpu);
    printf("gpu=%.1f kernels=%.1f bus_gb=%.1f floor=%.1f\n", 1e3 * timing.seconds,
           1e3 * timing.kernel_seconds, rate / 1e9, 1e3 * (double)bytes / rate);
    gpu_stop(gpu);
}

static uint32_t *ask_engine(Arena *arena, const Job *job, Backend backend, unsigned jobs)
{
    Error error;
    Engine *engine = engine_open(context_for(arena, jobs), backend, &error);
    if (!engine)
        die(error.text);
    uint32_t *answers = job->is_exact
                            ? engine_match(engine, arena, &job->queries, &job->candidates, NULL)
                            : engine_nearest(engine, arena, &job->queries, &job->candidates);
    if (engine_gpu_failure(engine))
        die(engine_gpu_failure(engine));
    return answers;
}

/* Times JOB in a child process, up to its exit, since a GPU is slow both to start and to stop. */
static double time_process(const Job *job, Backend backend)
{
    double *start =
        mmap(NULL, sizeof *start, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child = start == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        *start = bulk_clock();
        Arena *arena = arena_create();
        ask_engine(arena, job, backend, pool_processors());
        arena_destroy(arena);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        die("a run failed");
    const double seconds = bulk_clock() - *start;
    munmap(start, sizeof *start);
    return seconds;
}

static void race_backends(const Job *job)
{
    static const char *const names[] = {
        [BACKEND_AUTO] = "auto", [BACKEND_CPU] = "cpu", [BACKEND_GPU] = "gpu"};
    Timing timings[COUNT_OF(names)][RUNS] = {0};
    for (size_t run = 0; run < RUNS; run++)
        for (Backend way = 0; way < COUNT_OF(names); way++)
            timings[way][run].seconds = way != BACKEND_CPU || timings[way][0].seconds < LONG_SECONDS
                                            ? time_process(job, way)
                                            : timings[way][0].seconds;
    for (Backend way = 0; way < COUNT_OF(names); way++)
        printf("%s=%.1f\n", names[way], 1e3 * median(timings[way]).seconds);
}

static void print_unmatched(Arena *arena, const char *references, const char *definitions)
{
    const Job job = {true, read_names(arena, references), read_names(arena, definitions)};
    const uint32_t *answers = ask_engine(arena, &job, BACKEND_CPU, 1);
    for (size_t i = 0; i < job.queries.len; i++)
        if (answers[i] == NO_MATCH)
            print_name(&job.queries.at[i]);
}

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    const char *verb = argc > 1 ? argv[1] : "";
    const Job job = argc >= 6 && !str_eq(verb, "collect") ? make_job(arena, argv + 2) : (Job){0};
    if (str_eq(verb, "collect")) {
        const Strings roots = strings_from(arena, (const char *const *)argv + 2, (size_t)argc - 2);
        const Strings names = corpus_collect(arena, &roots);
        vec_each (name, &names)
            puts(*name);
    } else if (str_eq(verb, "print") && argc == 6) {
        print_job(&job);
    } else if (str_eq(verb, "time") && argc == 6) {
        time_job(arena, &job);
    } else if (str_eq(verb, "race") && argc == 6) {
        race_backends(&job);
    } else if (str_eq(verb, "comm") && argc == 4) {
        print_unmatched(arena, argv[2], argv[3]);
    } else {
        die("wrong usage: see the top of bench/core.c");
    }
    arena_destroy(arena);
    return 0;
}
