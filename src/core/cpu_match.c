/*
 * Exact matches on the CPU. The threads fill one lock-free table of definitions, and then look the
 * references up in it. Cache misses dominate the time, so names are processed in groups: each step
 * prefetches the memory of the next step for a whole group, which lets the misses overlap.
 */
#include "core/bulk.h"
#include "core/cpu.h"
#include "core/table.h"

#include <stdatomic.h>
#include <xxhash.h>

enum { PREFETCH_GROUP = 32, NAMES_PER_TASK = 1 << 15 };

typedef struct {
    const Name *references, *definitions;
    _Atomic Slot *slots;
    uint32_t slot_count;
    Chains chains; /* zeroed without scopes */
    uint32_t *answers;
} Match;

static bool same_name(const Name *a, const Name *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static Slot slot_at(const Match *match, uint32_t place)
{
    return atomic_load_explicit(&match->slots[place], memory_order_relaxed);
}

/* Advances PLACE to a slot that is free or has a matching hash, and returns that slot. */
static Slot seek(const Match *match, uint64_t hash, uint32_t *place)
{
    Slot slot;
    while ((slot = slot_at(match, *place)) && !slot_hash_matches(slot, hash))
        *place = slot_next(*place, match->slot_count);
    return slot;
}

/* Advances PLACE to a slot that is free or holds NAME, and returns that slot. */
static Slot find(const Match *match, const Name *name, uint64_t hash, uint32_t *place)
{
    Slot slot;
    while ((slot = seek(match, hash, place)) &&
           !same_name(name, &match->definitions[slot_definition(slot)]))
        *place = slot_next(*place, match->slot_count);
    return slot;
}

static void insert(const Match *match, uint32_t definition, uint64_t hash)
{
    uint32_t place = slot_home(hash, match->slot_count);
    Slot slot;
    do {
        slot = find(match, &match->definitions[definition], hash, &place);
        if (match->chains.next)
            match->chains.next[definition] = slot_definition(slot);
        else if (slot_definition(slot) < definition)
            return;
    } while (!atomic_compare_exchange_weak(&match->slots[place], &slot, slot_of(hash, definition)));
}

static uint32_t look_up(const Match *match, const Name *reference, uint64_t hash)
{
    uint32_t place = slot_home(hash, match->slot_count);
    const uint32_t definition = slot_definition(find(match, reference, hash, &place));
    return match->chains.next ? first_in_scope(&match->chains, definition, reference->tag)
                              : definition;
}

/*
 * Hashes the first group of the LEFT remaining names, and prefetches their slots and the names in
 * those slots. Returns the size of the group.
 */
static size_t prepare_group(const Match *match, const Name *names, size_t left,
                            uint64_t hashes[PREFETCH_GROUP])
{
    const size_t count = left < PREFETCH_GROUP ? left : PREFETCH_GROUP;
    const Name *occupants[PREFETCH_GROUP];
    size_t occupant_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_GROUP < left)
            bulk_prefetch(names[i + PREFETCH_GROUP].text, names[i + PREFETCH_GROUP].length);
        hashes[i] = XXH3_64bits(names[i].text, names[i].length);
        __builtin_prefetch(&match->slots[slot_home(hashes[i], match->slot_count)]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t place = slot_home(hashes[i], match->slot_count);
        const Slot slot = seek(match, hashes[i], &place);
        if (slot)
            __builtin_prefetch(occupants[occupant_count++] =
                                   &match->definitions[slot_definition(slot)]);
    }
    for (size_t i = 0; i < occupant_count; i++)
        bulk_prefetch(occupants[i]->text, occupants[i]->length);
    return count;
}

static void insert_definitions(void *data, size_t begin, size_t end)
{
    const Match *match = data;
    uint64_t hashes[PREFETCH_GROUP];
    while (begin < end) {
        const size_t count = prepare_group(match, match->definitions + begin, end - begin, hashes);
        for (size_t i = 0; i < count; i++, begin++)
            insert(match, (uint32_t)begin, hashes[i]);
    }
}

static void look_up_references(void *data, size_t begin, size_t end)
{
    const Match *match = data;
    uint64_t hashes[PREFETCH_GROUP];
    while (begin < end) {
        const size_t count = prepare_group(match, match->references + begin, end - begin, hashes);
        for (size_t i = 0; i < count; i++, begin++)
            match->answers[begin] = look_up(match, &match->references[begin], hashes[i]);
    }
}

/*
 * Writes each page first. Reading first would fault twice, and the second fault stalls all threads.
 */
static void touch_slots(void *data, size_t begin, size_t end)
{
    const Match *match = data;
    for (size_t i = begin; i < end; i++)
        atomic_init(&match->slots[i], 0);
}

static Chains chains_for(Arena *arena, const Names *definitions, const Scopes *scopes)
{
    uint32_t *owner_of = bulk_array(arena, uint32_t, definitions->len);
    for (size_t i = 0; i < definitions->len; i++)
        owner_of[i] = definitions->at[i].tag;
    return (Chains){scopes->starts.at, scopes->owners.at, owner_of,
                    bulk_array(arena, uint32_t, definitions->len)};
}

void cpu_match(unsigned jobs, const Names *references, const Names *definitions,
               const Scopes *scopes, uint32_t *answers)
{
    Arena *arena = arena_create();
    Match match = {.references = references->at, .definitions = definitions->at};
    match.answers = answers;
    match.slot_count = slots_for((uint32_t)definitions->len);
    match.slots = bulk_array(arena, _Atomic Slot, match.slot_count);
    if (scopes)
        match.chains = chains_for(arena, definitions, scopes);
    bulk_run(jobs, match.slot_count, 8 * (size_t)NAMES_PER_TASK, touch_slots, &match);
    bulk_run(jobs, definitions->len, NAMES_PER_TASK, insert_definitions, &match);
    bulk_run(jobs, references->len, NAMES_PER_TASK, look_up_references, &match);
    arena_destroy(arena);
}
