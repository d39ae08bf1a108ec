/* Tests of src/core: on seeded random names, each back end must agree with a naive version. */
#include "core/cpu.h"
#include "core/cpu_sketch.h"
#include "core/engine.h"
#include "core/gpu.h"
#include "unit.h"

#include <stdlib.h>

enum { OWNERS = 12, SCOPES = 9 };

typedef struct {
    Arena *arena;
    unsigned short seed[3];
    /* alphabet size: a small one gives ties, and 256 includes NUL and high bytes */
    unsigned letters;
} Random;

static uint32_t random_below(Random *rng, size_t limit)
{
    return (uint32_t)((size_t)nrand48(rng->seed) % limit);
}

static char random_letter(Random *rng)
{
    return (char)('a' + random_below(rng, rng->letters));
}

static Name random_name(Random *rng, uint32_t longest)
{
    const uint32_t length = random_below(rng, longest + 1);
    char *text = arena_array(rng->arena, char, length);
    for (uint32_t i = 0; i < length; i++)
        text[i] = random_letter(rng);
    return (Name){text, length, 0};
}

/* Edits come singly or in runs of one kind, so that alignments reach the edges of the band. */
static Name edited(Random *rng, Name name, uint32_t edits)
{
    char *text = arena_array(rng->arena, char, name.length + edits);
    memcpy(text, name.text, name.length);
    for (uint32_t at = 0, kind = 0, run = 0; edits; edits--, run--) {
        if (!run) {
            run = random_below(rng, 2) ? 1 : 1 + random_below(rng, edits);
            at = random_below(rng, 4) ? random_below(rng, name.length + 1)
                                      : random_below(rng, 2) * name.length;
            kind = random_below(rng, 3);
        }
        if (kind == 0 || at == name.length) {
            memmove(text + at + 1, text + at, name.length++ - at);
            text[at] = random_letter(rng);
        } else if (kind == 1) {
            memmove(text + at, text + at + 1, --name.length - at);
        } else {
            text[at++] = random_letter(rng);
        }
    }
    return (Name){text, name.length, 0};
}

/* Returns COUNT edited copies of ORIGINALS, with up to about 1/SPREAD of their length in edits. */
static Names mutants_of(Random *rng, const Names *originals, size_t count, uint32_t spread,
                        uint32_t tags)
{
    Names names = {0};
    while (names.len < count) {
        const Name original = originals->at[random_below(rng, originals->len)];
        Name name =
            edited(rng, original,
                   random_below(rng, random_below(rng, 2) ? 2 : original.length / spread + 2));
        name.tag = random_below(rng, tags);
        vec_push(rng->arena, &names, name);
    }
    return names;
}

static Names random_names(Random *rng, size_t count, uint32_t longest)
{
    Names names = {0};
    while (names.len < count)
        vec_push(rng->arena, &names, random_name(rng, longest));
    return names;
}

static Scopes random_scopes(Random *rng, bool sees[SCOPES][OWNERS])
{
    Scopes scopes = {0};
    for (uint32_t scope = 0; scope < SCOPES; scope++) {
        uint32_t owners[OWNERS];
        for (uint32_t i = 0; i < scope; i++)
            sees[scope][owners[i] = random_below(rng, OWNERS)] = true;
        assert_int_equal(scopes_add(rng->arena, &scopes, owners, scope), scope);
    }
    return scopes;
}

static uint32_t plain_match(const Name *reference, const Names *definitions, const bool *sees)
{
    vec_each (definition, definitions)
        if (definition->length == reference->length && (!sees || sees[definition->tag]) &&
            memcmp(definition->text, reference->text, reference->length) == 0)
            return (uint32_t)(definition - definitions->at);
    return NO_MATCH;
}

static uint32_t plain_distance(const Name *a, const Name *b, uint32_t *row)
{
    for (uint32_t j = 0; j <= b->length; j++)
        row[j] = j;
    for (uint32_t i = 0; i < a->length; i++) {
        uint32_t diagonal = row[0]++;
        for (uint32_t j = 0; j < b->length; j++) {
            const uint32_t replaced = diagonal + (a->text[i] != b->text[j]);
            diagonal = row[j + 1];
            row[j + 1] = min_u32(replaced, min_u32(row[j], row[j + 1]) + 1);
        }
    }
    return row[b->length];
}

static uint32_t plain_nearest(Arena *arena, const Name *query, const Names *candidates)
{
    uint32_t *row = arena_array(arena, uint32_t, query->length + 1);
    uint32_t nearest = NO_MATCH, least = query->length / 4 + 1;
    for (uint32_t i = 0; i < candidates->len; i++) {
        const uint32_t distance = plain_distance(&candidates->at[i], query, row);
        if (distance < least)
            nearest = i, least = distance;
    }
    return nearest;
}

static Random random_for(Arena *arena, size_t number)
{
    const unsigned short seed = (unsigned short)number;
    static const unsigned alphabets[] = {2, 5, 26, 256};
    return (Random){arena, {seed, seed, seed}, alphabets[seed % COUNT_OF(alphabets)]};
}

static void check_matches(Engine *engine, Arena *arena)
{
    static const struct {
        size_t references, definitions, originals;
        uint32_t longest;
    } shapes[] = {{0, 5, 3, 9},        {5, 0, 3, 9},         {1, 1, 1, 0},
                  {300, 300, 40, 20},  {500, 900, 300, 300}, {40, 60, 9, 70000},
                  {70000, 60, 30, 40}, {60, 70000, 900, 40}};
    size_t found = 0, missed = 0;
    for (size_t seed = 0; seed < 3 * COUNT_OF(shapes); seed++) {
        Random rng = random_for(arena, seed);
        const __typeof__(*shapes) *shape = &shapes[seed / 3];
        const Names originals = random_names(&rng, shape->originals, shape->longest);
        const Names references =
            mutants_of(&rng, &originals, shape->references, UINT32_MAX, SCOPES);
        const Names definitions =
            mutants_of(&rng, &originals, shape->definitions, UINT32_MAX, OWNERS);
        bool sees[SCOPES][OWNERS] = {0};
        const Scopes scopes = random_scopes(&rng, sees);
        const uint32_t *anywhere = engine_match(engine, arena, &references, &definitions, NULL);
        const uint32_t *scoped = engine_match(engine, arena, &references, &definitions, &scopes);
        for (size_t i = 0; i < references.len; i++) {
            assert_int_equal(anywhere[i], plain_match(&references.at[i], &definitions, NULL));
            assert_int_equal(scoped[i], plain_match(&references.at[i], &definitions,
                                                    sees[references.at[i].tag]));
            ++*(scoped[i] == NO_MATCH ? &missed : &found);
        }
    }
    assert_true(found > 1000 && missed > 1000);
}

static void check_nearest(Engine *engine, Arena *arena)
{
    static const struct {
        size_t queries, candidates, originals;
        uint32_t longest;
    } shapes[] = {{0, 5, 3, 9},      {5, 0, 3, 9},      {200, 200, 60, 12}, {100, 150, 30, 70},
                  {40, 40, 12, 300}, {12, 10, 4, 1400}, {3, 3, 1, 7000},    {8, 20000, 9, 24}};
    size_t found = 0, missed = 0;
    for (size_t seed = 0; seed < 4 * COUNT_OF(shapes); seed++) {
        Random rng = random_for(arena, seed);
        const __typeof__(*shapes) *shape = &shapes[seed / 4];
        const Names originals = random_names(&rng, shape->originals, shape->longest);
        const Names queries = mutants_of(&rng, &originals, shape->queries, 2, 1);
        const Names candidates = mutants_of(&rng, &originals, shape->candidates, 5, 1);
        const uint32_t *nearest = engine_nearest(engine, arena, &queries, &candidates);
        for (size_t i = 0; i < queries.len; i++) {
            assert_int_equal(nearest[i], plain_nearest(arena, &queries.at[i], &candidates));
            ++*(nearest[i] == NO_MATCH ? &missed : &found);
        }
    }
    assert_true(found > 100 && missed > 100);
}

static Engine *engine_for(Arena *arena, Backend backend)
{
    Context *context = arena_new(arena, Context);
    *context = (Context){.arena = arena, .jobs = 3};
    Error error;
    return engine_open(context, backend, &error);
}

static void cpu_matches_equal_a_linear_search(void **state)
{
    check_matches(engine_for(*state, BACKEND_CPU), *state);
}

static void cpu_nearest_names_equal_dynamic_programming(void **state)
{
    check_nearest(engine_for(*state, BACKEND_CPU), *state);
}

static void far_fraction_separates_unrelated_from_edited_names(void **state)
{
    Random rng = random_for(*state, 2);
    const Names originals = random_names(&rng, 500, 300), unrelated = random_names(&rng, 500, 300);
    const Names edited_names = mutants_of(&rng, &originals, 500, 30, 1);
    const Names short_unrelated = random_names(&rng, 3, 40);
    const Search near = search_begin(*state, 1, &edited_names, &originals);
    const Search far = search_begin(*state, 1, &unrelated, &originals);
    const Search cheap = search_begin(*state, 1, &short_unrelated, &originals);
    assert_true(cpu_far_fraction(1, &near) < 0.01);
    assert_true(cpu_far_fraction(1, &far) > 0.99);
    assert_true(cpu_far_fraction(1, &cheap) < 0.01);
}

static void sketches_count_bytes_up_to_255(void **state)
{
    Sketcher sketcher;
    sketcher_init(&sketcher);
    for (unsigned short seed = 0; seed < 200; seed++) {
        Random rng = random_for(*state, seed);
        const Name name = random_name(&rng, 10U * seed);
        uint32_t counts[SKETCH_BYTES] = {[SKETCH_CLASSES] = name.length};
        for (uint32_t at = 0; at < name.length; at++)
            counts[sketch_class((unsigned char)name.text[at])]++;
        const Sketch sketch = sketch_of(&sketcher, name.text, name.length);
        for (size_t k = 0; k < SKETCH_BYTES; k++)
            assert_int_equal(sketch.counts[k], min_u32(counts[k], UINT8_MAX));
    }
}

static void every_vector_width_passes_the_same_sketches(void **state)
{
    enum { BLOCKS = 40, SKETCHES = BLOCKS * BLOCK_SKETCHES };
    Random rng = random_for(*state, 2);
    SketchBlock blocks[BLOCKS];
    Sketch query;
    array_each (count, query.counts)
        *count = (uint8_t)random_below(&rng, 256);
    uint32_t sums[SKETCHES] = {0}, passed[SKETCHES];
    for (size_t i = 0; i < SKETCHES; i++) {
        Sketch sketch;
        for (size_t k = 0; k < SKETCH_BYTES; k++)
            sums[i] +=
                abs_diff(sketch.counts[k] = (uint8_t)random_below(&rng, 256), query.counts[k]);
        for (size_t k = 0; k < COUNT_OF(sketch.octets); k++)
            blocks[i / BLOCK_SKETCHES].octets[k][i % BLOCK_SKETCHES] = sketch.octets[k];
    }
    SketchFilter *filters[MAX_FILTERS];
    for (size_t left = supported_filters(filters); left--;)
        array_each (most, sums) {
            const uint32_t *next = passed,
                           *end = passed + filters[left](blocks, BLOCKS, &query, *most, passed);
            for (uint32_t i = 0; i < SKETCHES; i++)
                if (sums[i] <= *most)
                    assert_true(next < end && *next++ == i);
            assert_ptr_equal(next, end);
        }
}

/* Runs CHECK without a memory limit, and then in batches of 1 MiB. The GPU must not fail. */
static void check_gpu(Arena *arena, void (*check)(Engine *, Arena *))
{
    static const char *const megabytes[] = {"0", "1"};
    array_each (limit, megabytes) {
        setenv("CUDA_PROBE_GPU_MIB", *limit, true);
        Engine *engine = engine_for(arena, BACKEND_GPU);
        assert_non_null(engine);
        check(engine, arena);
        assert_string_equal(engine_gpu_failure(engine) ? engine_gpu_failure(engine) : "", "");
    }
}

static void gpu_matches_equal_a_linear_search(void **state)
{
    check_gpu(*state, check_matches);
}

static void gpu_nearest_names_equal_dynamic_programming(void **state)
{
    check_gpu(*state, check_nearest);
}

static void gpu_resumes_a_search_that_the_cpu_has_stopped(void **state)
{
    Arena *arena = *state;
    Random rng = random_for(arena, 2);
    const Names originals = random_names(&rng, 12, 200);
    const Names queries = mutants_of(&rng, &originals, 80, 4, 1);
    const Names candidates = mutants_of(&rng, &originals, 80, 8, 1);
    Search search = search_begin(arena, 1, &queries, &candidates);
    assert_false(cpu_nearest(1, &search, 0));
    assert_true(search.searched > 0);
    const Context context = {.arena = arena, .jobs = 2};
    Gpu *gpu = arena_new(arena, Gpu);
    Error error;
    assert_true(gpu_find(gpu, &error));
    gpu_start(gpu, &context);
    assert_true(gpu_nearest(gpu, &search));
    gpu_stop(gpu);
    uint32_t *nearest = arena_array(arena, uint32_t, queries.len);
    search_answer(&search, nearest);
    for (size_t i = 0; i < queries.len; i++)
        assert_int_equal(nearest[i], plain_nearest(arena, &queries.at[i], &candidates));
}

/* cmocka cannot explain a skip, so tests/core/gpu.sh runs the GPU tests, as `core gpu`. */
int main(int argc, char **argv)
{
    const struct CMUnitTest cpu_tests[] = {
        ARENA_TEST(cpu_matches_equal_a_linear_search),
        ARENA_TEST(cpu_nearest_names_equal_dynamic_programming),
        ARENA_TEST(far_fraction_separates_unrelated_from_edited_names),
        ARENA_TEST(sketches_count_bytes_up_to_255),
        ARENA_TEST(every_vector_width_passes_the_same_sketches)};
    const struct CMUnitTest gpu_tests[] = {
        ARENA_TEST(gpu_matches_equal_a_linear_search),
        ARENA_TEST(gpu_nearest_names_equal_dynamic_programming),
        ARENA_TEST(gpu_resumes_a_search_that_the_cpu_has_stopped)};
    if (argc > 1 && str_eq(argv[1], "gpu"))
        return cmocka_run_group_tests(gpu_tests, NULL, NULL);
    return cmocka_run_group_tests(cpu_tests, NULL, NULL);
}
