/* Open addressing with linear probing. The table of slots is at most half full. */
#include "base/map.h"

#include <string.h>
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 16 };

/* Returns the slot that holds KEY, or the free slot where KEY would go. */
static uint32_t *slot_of(const Map *map, const char *key, size_t length, uint32_t hash)
{
    for (size_t probe = hash;; probe++) {
        uint32_t *slot = &map->slots[probe & (map->slot_count - 1)];
        if (!*slot)
            return slot;
        const MapEntry *entry = &map->entries.at[*slot - 1];
        if (entry->hash == hash && entry->length == length && !memcmp(entry->key, key, length))
            return slot;
    }
}

static void grow(Arena *arena, Map *map)
{
    map->slot_count = map->slot_count ? 2 * map->slot_count : FIRST_SLOT_COUNT;
    map->slots = arena_array(arena, uint32_t, map->slot_count);
    uint32_t number = 0;
    vec_each (entry, &map->entries)
        *slot_of(map, entry->key, entry->length, entry->hash) = ++number;
}

MapEntry *map_find(const Map *map, const char *key, size_t length)
{
    if (!map->slot_count)
        return NULL;
    const uint32_t number = *slot_of(map, key, length, (uint32_t)XXH3_64bits(key, length));
    return number ? &map->entries.at[number - 1] : NULL;
}

void *map_get(const Map *map, const char *key)
{
    const MapEntry *entry = map_find(map, key, strlen(key));
    return entry ? entry->value : NULL;
}

bool map_has(const Map *map, const char *key)
{
    return map_find(map, key, strlen(key)) != NULL;
}

MapEntry *map_entry(Arena *arena, Map *map, const char *key)
{
    if (2 * map->entries.len >= map->slot_count)
        grow(arena, map);
    const size_t length = strlen(key);
    const uint32_t hash = (uint32_t)XXH3_64bits(key, length);
    uint32_t *slot = slot_of(map, key, length, hash);
    if (!*slot) {
        vec_push(arena, &map->entries, (MapEntry){key, NULL, (uint32_t)length, hash});
        *slot = (uint32_t)map->entries.len;
    }
    return &map->entries.at[*slot - 1];
}

void map_put(Arena *arena, Map *map, const char *key, void *value)
{
    map_entry(arena, map, key)->value = value;
}

bool map_add(Arena *arena, Map *map, const char *key)
{
    const size_t before = map->entries.len;
    map_entry(arena, map, key);
    return map->entries.len > before;
}

void *map_obtain_bytes(Arena *arena, Map *map, const char *key, size_t size)
{
    MapEntry *entry = map_entry(arena, map, key);
    if (!entry->value)
        entry->value = arena_alloc(arena, 1, size);
    return entry->value;
}
