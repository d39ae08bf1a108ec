/*
 * The hash table of definitions, which both back ends share. It uses open addressing, with one slot
 * for each distinct name. A slot holds 32 bits of the name's hash, which avoids most string
 * comparisons, and the index of one definition. Without scopes, that is the first definition of the
 * name. With scopes, it is the head of a chain of all the name's definitions.
 */
#pragma once

#include "core/portable.h"

typedef unsigned long long Slot; /* 0 if free; CUDA's atomics require this type */

typedef struct {
    const uint32_t *starts, *owners; /* as in Scopes */
    const uint32_t *owner_of;        /* for each definition */
    uint32_t *next;                  /* for each definition, the next with its name, or NO_MATCH */
} Chains;

PORTABLE uint32_t slots_for(uint32_t definitions)
{
    return 2 * definitions + 1;
}

PORTABLE Slot slot_of(uint64_t hash, uint32_t definition)
{
    return hash << 32 | (definition + 1);
}

/* Returns the definition in SLOT, or NO_MATCH if SLOT is free. */
PORTABLE uint32_t slot_definition(Slot slot)
{
    return (uint32_t)slot - 1;
}

PORTABLE bool slot_hash_matches(Slot slot, uint64_t hash)
{
    return slot >> 32 == (uint32_t)hash;
}

PORTABLE uint32_t slot_home(uint64_t hash, uint32_t slot_count)
{
    return (uint32_t)((hash >> 32) * slot_count >> 32);
}

PORTABLE uint32_t slot_next(uint32_t place, uint32_t slot_count)
{
    return place + 1 == slot_count ? 0 : place + 1;
}

PORTABLE bool scope_contains(const Chains *chains, uint32_t scope, uint32_t owner)
{
    const uint32_t end = chains->starts[scope + 1];
    const uint32_t place = lower_bound(chains->owners, chains->starts[scope], end, owner);
    return place < end && chains->owners[place] == owner;
}

/*
 * Returns the first definition in SCOPE. Threads build a chain in any order, so all of it is read.
 */
PORTABLE uint32_t first_in_scope(const Chains *chains, uint32_t head, uint32_t scope)
{
    uint32_t first = NO_MATCH;
    for (uint32_t definition = head; definition != NO_MATCH; definition = chains->next[definition])
        if (definition < first && scope_contains(chains, scope, chains->owner_of[definition]))
            first = definition;
    return first;
}
