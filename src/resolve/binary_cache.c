#include "resolve/binary_cache.h"

#include "base/map.h"

#include <pthread.h>

typedef struct {
    BinaryFile file;
    pthread_mutex_t lock; /* per file, so that different files can be read in parallel */
    bool is_read;
} CachedFile;

struct BinaryCache {
    const Context *context;
    pthread_mutex_t lock;
    Map by_path; /* from a path to its CachedFile */
};

BinaryCache *binary_cache_create(const Context *context)
{
    BinaryCache *cache = arena_new(context->arena, BinaryCache);
    cache->context = context;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static CachedFile *find_or_add(BinaryCache *cache, const char *path, const char *shown)
{
    Arena *arena = cache->context->arena;
    pthread_mutex_lock(&cache->lock);
    CachedFile *entry = map_get(&cache->by_path, path);
    if (!entry) {
        entry = arena_new(arena, CachedFile);
        entry->file.path = str_copy(arena, path);
        entry->file.shown = shown == path ? entry->file.path : str_copy(arena, shown);
        pthread_mutex_init(&entry->lock, NULL);
        map_put(arena, &cache->by_path, entry->file.path, entry);
    }
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

static void read_file(Arena *arena, BinaryFile *file)
{
    Error error;
    Bytes bytes;
    if (file_map(arena, file->path, &bytes, &error))
        file->binary = binary_parse(arena, file->shown, bytes, &error);
    if (!file->binary)
        file->problem = str_copy(arena, error.text);
}

const BinaryFile *binary_cache_open_as(BinaryCache *cache, const char *path, const char *shown)
{
    CachedFile *entry = find_or_add(cache, path, shown);
    pthread_mutex_lock(&entry->lock);
    if (!entry->is_read)
        read_file(cache->context->arena, &entry->file);
    entry->is_read = true;
    pthread_mutex_unlock(&entry->lock);
    return &entry->file;
}

const BinaryFile *binary_cache_open(BinaryCache *cache, const char *path)
{
    return binary_cache_open_as(cache, path, path);
}
