/*
 * A hash table from strings to pointers. A zeroed Map is empty. Keys are not copied, so they must
 * outlive the map. Entries cannot be removed.
 */
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *key;
    void *value;
    uint32_t length;
    uint32_t hash;
} MapEntry;

typedef struct {
    VEC(MapEntry) entries; /* in insertion order, so that iteration is deterministic */
    uint32_t *slots;       /* an entry's index plus one, or 0 for a free slot */
    size_t slot_count;
} Map;

/* Returns the entry for the LENGTH bytes at KEY, which need no NUL, or NULL if there is none. */
MapEntry *map_find(const Map *map, const char *key, size_t length);
/* Returns the value for KEY, or NULL if there is none. */
void *map_get(const Map *map, const char *key);
bool map_has(const Map *map, const char *key);

/* Returns the entry for KEY, adding it with a NULL value if needed. An insertion may move it. */
MapEntry *map_entry(Arena *arena, Map *map, const char *key);
/* Sets or replaces the value for KEY. */
void map_put(Arena *arena, Map *map, const char *key, void *value);
/* Adds KEY to a map that is used as a set. Returns true if KEY was not there yet. */
bool map_add(Arena *arena, Map *map, const char *key);

/*
 * Returns the value for KEY as a TYPE *. If there is none yet, a zeroed TYPE is allocated for it.
 */
#define map_obtain(arena, map, key, Type) ((Type *)map_obtain_bytes(arena, map, key, sizeof(Type)))
void *map_obtain_bytes(Arena *arena, Map *map, const char *key, size_t size);
