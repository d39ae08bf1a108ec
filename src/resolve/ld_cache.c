#include "resolve/ld_cache.h"

#include <byteswap.h>

#define OLD_MAGIC "ld.so-1.7.0"
#define MAGIC "glibc-ld.so.cache1.1"

enum { OLD_COUNT_AT = 12, OLD_HEADER_SIZE = 16, OLD_ENTRY_SIZE = 12 };
enum { COUNT_AT = 20, HEADER_SIZE = 48, ENTRY_SIZE = 24, NAME_AT = 4, PATH_AT = 8 };

static uint32_t word_at(Bytes bytes, size_t offset, bool swapped)
{
    uint32_t word;
    memcpy(&word, bytes.data + offset, sizeof word);
    return swapped ? bswap_32(word) : word;
}

static bool has_header(Bytes bytes, const char *magic, size_t size)
{
    return bytes.size >= size && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

/* Older caches do not record their byte order. We take the one that gives the smaller count. */
static bool is_swapped(Bytes bytes, size_t count_offset)
{
    return word_at(bytes, count_offset, true) < word_at(bytes, count_offset, false);
}

static Bytes skip_old_table(Bytes cache)
{
    if (!has_header(cache, OLD_MAGIC, OLD_HEADER_SIZE))
        return cache;
    const uint64_t count = word_at(cache, OLD_COUNT_AT, is_swapped(cache, OLD_COUNT_AT));
    /* ldconfig pads the old table to an even number of entries, to align the new table. */
    const uint64_t end = OLD_HEADER_SIZE + (count + count % 2) * OLD_ENTRY_SIZE;
    return end < cache.size ? (Bytes){cache.data + end, cache.size - (size_t)end} : (Bytes){0};
}

static const char *string_at(Bytes bytes, uint32_t offset)
{
    return offset < bytes.size && memchr(bytes.data + offset, '\0', bytes.size - offset)
               ? (const char *)bytes.data + offset
               : NULL;
}

bool ld_cache_parse(Arena *arena, Bytes cache, Map *paths, Error *error)
{
    cache = skip_old_table(cache);
    if (!has_header(cache, MAGIC, HEADER_SIZE))
        return fail(error, "is not a loader cache");
    const bool swapped = is_swapped(cache, COUNT_AT);
    const size_t count = word_at(cache, COUNT_AT, swapped);
    if (count > (cache.size - HEADER_SIZE) / ENTRY_SIZE)
        return fail(error, "is damaged: it is truncated");
    const char *previous_name = NULL;
    uint32_t previous_abi = 0;
    for (size_t at = HEADER_SIZE; at < HEADER_SIZE + count * ENTRY_SIZE; at += ENTRY_SIZE) {
        const char *name = string_at(cache, word_at(cache, at + NAME_AT, swapped));
        const char *path = string_at(cache, word_at(cache, at + PATH_AT, swapped));
        if (!name || !path)
            return fail(error, "is damaged: a name lies outside it");
        const uint32_t abi = word_at(cache, at, swapped);
        if (abi == previous_abi && str_compare(name, previous_name) == 0)
            continue; /* the loader uses only the first entry, even if its file is gone */
        Strings *same_name = map_obtain(arena, paths, name, Strings);
        vec_push(arena, same_name, path);
        previous_name = name;
        previous_abi = abi;
    }
    return true;
}
