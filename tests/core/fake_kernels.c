#include "fake_kernels.h"

#include "core/distance.h"
#include "core/kernels.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    uint32_t length;
} Text;

static Text text_at(const DeviceNames *names, size_t index)
{
    const uint32_t start = names->starts[index], last = names->starts[index + 1] - 1;
    return (Text){(const char *)(names->words + start),
                  8 * (last - start) + (uint32_t)(names->words[last] >> 56)};
}

static bool is_same(Text a, Text b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static Slot *slot_for(const MatchJob *job, Text name)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < name.length; i++)
        hash = (hash + (unsigned char)name.text[i]) * 0x9e3779b97f4a7c15;
    uint32_t place = slot_home(hash, job->slot_count);
    while (job->slots[place] &&
           !is_same(name, text_at(&job->definitions, slot_definition(job->slots[place]))))
        place = slot_next(place, job->slot_count);
    return &job->slots[place];
}

static void insert_definitions(const void *data, size_t threads)
{
    const MatchJob *job = data;
    for (uint32_t i = min_u32(job->definitions.count, (uint32_t)threads); i-- > 0;) {
        Slot *slot = slot_for(job, text_at(&job->definitions, i));
        if (job->chains.next)
            job->chains.next[i] = slot_definition(*slot);
        *slot = slot_of(0, i);
    }
}

static void look_up_references(const void *data, size_t threads)
{
    const MatchJob *job = data;
    for (uint32_t i = 0; i < job->references.count && i < threads; i++) {
        const uint32_t definition = slot_definition(*slot_for(job, text_at(&job->references, i)));
        job->answers[i] = job->chains.next
                              ? first_in_scope(&job->chains, definition, job->references.tags[i])
                              : definition;
    }
}

static Sketch sketch_of(Text name)
{
    Sketch sketch = {0};
    for (uint32_t at = 0; at < name.length; at++) {
        uint8_t *count = &sketch.counts[sketch_class((unsigned char)name.text[at])];
        *count += *count < UINT8_MAX;
    }
    sketch.counts[SKETCH_CLASSES] = (uint8_t)min_u32(name.length, UINT8_MAX);
    return sketch;
}

static void sketch_names(const void *data, size_t threads)
{
    const SketchJob *job = data;
    for (uint32_t i = 0; i < job->names.count && i < threads / TEAM; i++)
        job->sketches[i] = sketch_of(text_at(&job->names, i));
}

/* The host's words are wider than a device's, so search() makes patterns of its own. */
static void fill_patterns(const void *data, size_t threads)
{
    (void)data, (void)threads;
}

static uint32_t sketch_distance(const Sketch *a, const Sketch *b)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < SKETCH_BYTES; i++)
        sum += abs_diff(a->counts[i], b->counts[i]);
    return sum;
}

static void search_for(const NearestJob *job, uint32_t query, Tile tile)
{
    const Text name = text_at(&job->queries.names, query);
    const size_t words = band_words(distance_limit(name.length), WORD_BITS);
    Word *state = calloc(2 * words + pattern_masks(name.length, WORD_BITS), sizeof *state);
    const Pattern pattern = {state + 2 * words, name.length};
    pattern_fill(&pattern, name.text);
    for (uint32_t i = tile.begin, bound; i < tile.end; i++) {
        const Text other = text_at(&job->candidates.names, i);
        const uint32_t tag = job->candidates.names.tags[i];
        if (!can_improve(job->best[query], tag, job->round.radius,
                         abs_diff(name.length, other.length), &bound) ||
            sketch_distance(&job->queries.sketches[query], &job->candidates.sketches[i]) >
                2 * bound)
            continue;
        const uint32_t distance = distance_within(&pattern, other.text, other.length, bound,
                                                  band_words(bound, WORD_BITS), state);
        if (distance <= bound)
            job->best[query] = best_of(distance, tag);
    }
    free(state);
}

static void search(const void *data, size_t threads)
{
    const NearestJob *job = data;
    for (; threads && *job->next_task < job->round.task_count; ++*job->next_task) {
        const Tile tile = round_task(&job->round, *job->next_task);
        for (uint32_t i = 0; i < tile.count; i++)
            search_for(job, job->round.open[tile.first + i], tile);
    }
}

const FakeKernel *fake_kernel(const char *name)
{
    static const FakeKernel kernels[] = {
        {"insert_definitions", insert_definitions},
        {"look_up_references", look_up_references},
        {"sketch_names", sketch_names},
        {"fill_patterns", fill_patterns},
        {"search_1", search},
        {"search_2", search},
        {"search_4", search},
        {"search_8", search},
        {"search_wide", search},
    };
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        if (strcmp(kernels[i].name, name) == 0)
            return &kernels[i];
    return NULL;
}
