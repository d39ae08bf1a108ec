/*
 * The kernels for exact matches, with the table of src/core/table.h. Memory latency dominates the
 * time. Each thread probes the table for its own name, which keeps the most probes in flight. But
 * the text of the names is read by teams of adjacent threads, in whole sectors and with several
 * loads at a time.
 */
#pragma once

#include "names.cuh"

constexpr uint32_t LOADS_AT_ONCE = 4;

static __device__ Words words_of_member(Words own, uint32_t rank)
{
    const uintptr_t at = __shfl_sync(WHOLE_WARP, reinterpret_cast<uintptr_t>(own.at), rank, TEAM);
    return {reinterpret_cast<const uint64_t *>(at), __shfl_sync(WHOLE_WARP, own.count, rank, TEAM)};
}

static __device__ uint64_t word_or_zero(Words name, uint32_t index)
{
    return index < name.count ? __ldg(&name.at[index]) : 0;
}

/* Hashes one word. The factor is odd and depends on INDEX, and a zero word gives zero. */
static __device__ uint64_t scramble(uint64_t word, uint32_t index)
{
    word *= 0x9e3779b97f4a7c15 + index * 0x85a6b7c8d9e1f3a2;
    return (word ^ word >> 32) * 0xd6e8feb86659fd93;
}

/* The hash is a sum, so that a team can add its parts in any order. The whole warp must call it. */
static __device__ uint64_t hash_of(Words own)
{
    uint64_t hash = 0;
    for (uint32_t rank = 0; rank < TEAM; rank++) {
        const Words name = words_of_member(own, rank);
        uint64_t sum = 0;
#pragma unroll 1
        for (uint32_t i = team_rank(); i < name.count; i += LOADS_AT_ONCE * TEAM) {
            uint64_t words[LOADS_AT_ONCE];
            for (uint32_t k = 0; k < LOADS_AT_ONCE; k++)
                words[k] = word_or_zero(name, i + k * TEAM);
            for (uint32_t k = 0; k < LOADS_AT_ONCE; k++)
                sum += scramble(words[k], i + k * TEAM);
        }
        for (uint32_t step = 1; step < TEAM; step *= 2)
            sum += __shfl_xor_sync(WHOLE_WARP, sum, step);
        if (rank == team_rank())
            hash = sum ^ sum >> 32;
    }
    return hash;
}

/*
 * Returns whether SLOT, which may be free, holds this thread's name. The whole warp must call it.
 */
static __device__ bool slot_holds(const MatchJob &job, Slot slot, Words own)
{
    Words occupant = slot ? words_of(job.definitions, slot_definition(slot)) : Words{};
    bool is_equal = slot && occupant.count == own.count;
    own.count = occupant.count = is_equal ? own.count : 0;
    for (uint32_t rank = 0; rank < TEAM; rank++) {
        const Words a = words_of_member(own, rank), b = words_of_member(occupant, rank);
        uint64_t difference = 0;
#pragma unroll 1
        for (uint32_t i = team_rank(); i < a.count; i += LOADS_AT_ONCE * TEAM)
            for (uint32_t k = 0; k < LOADS_AT_ONCE; k++)
                difference |= word_or_zero(a, i + k * TEAM) ^ word_or_zero(b, i + k * TEAM);
        const uint32_t differs =
            __ballot_sync(WHOLE_WARP, difference != 0) >> (lane() - team_rank());
        if (rank == team_rank() && differs % (1U << TEAM))
            is_equal = false;
    }
    return is_equal;
}

/*
 * Probes from the name's home slot until VISIT returns a slot that is free or holds the name.
 * Returns that slot, and sets PLACE to its index. A thread without a name only helps its team.
 */
template <typename Visit>
static __device__ Slot find(const MatchJob &job, Words name, uint64_t hash, uint32_t *place,
                            Visit visit)
{
    Slot slot = 0;
    bool is_seeking = name.count;
    *place = slot_home(hash, job.slot_count);
    for (;;) {
        while (is_seeking && (slot = visit(&job.slots[*place])) && !slot_hash_matches(slot, hash))
            *place = slot_next(*place, job.slot_count);
        is_seeking &= slot != 0;
        if (__any_sync(WHOLE_WARP, is_seeking))
            is_seeking &= !slot_holds(job, is_seeking ? slot : 0, name);
        if (!__any_sync(WHOLE_WARP, is_seeking))
            return slot;
        if (is_seeking)
            *place = slot_next(*place, job.slot_count);
    }
}

static __device__ Words own_name(const DeviceNames &names)
{
    return thread_index() < names.count ? words_of(names, thread_index()) : Words{};
}

KERNEL insert_definitions(const MatchJob job)
{
    const Words name = own_name(job.definitions);
    const uint64_t hash = hash_of(name);
    const Slot own = slot_of(hash, thread_index());
    uint32_t place;
    const Slot held =
        find(job, name, hash, &place, [=](Slot *slot) { return atomicCAS(slot, 0, own); });
    /* Slots for the same name differ only in the index, so the minimum is the first definition. */
    if (name.count && job.chains.next)
        job.chains.next[thread_index()] =
            held ? slot_definition(atomicExch(&job.slots[place], own)) : NO_MATCH;
    else if (held)
        atomicMin(&job.slots[place], own);
}

KERNEL look_up_references(const MatchJob job)
{
    const Words name = own_name(job.references);
    uint32_t place;
    const uint32_t definition = slot_definition(
        find(job, name, hash_of(name), &place, [](const Slot *slot) { return __ldg(slot); }));
    if (name.count)
        job.answers[thread_index()] =
            job.chains.next
                ? first_in_scope(&job.chains, definition, job.references.tags[thread_index()])
                : definition;
}
