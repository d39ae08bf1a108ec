/*
 * A persistent cache of compiled objects, for use by threads inside a private view.
 *
 * The key of an entry is a hash of the command, its directory, the environment variables that
 * affect a compiler, and the text of the source. The entry is valid only if every path that the
 * compile looked up is unchanged: the compiler's own programs, the headers, and the places where a
 * header was searched for and not found.
 */
#pragma once

#include "symbols/exec_context.h"
#include "tracer/private_view.h"

#include <stdatomic.h>

enum { DEFAULT_CACHE_MIB = 1024 };

typedef struct {
    const char *dir;
    size_t size_limit;
    atomic_bool has_grown;
} ObjectCache;

/* Returns the user's cache directory, creating it if necessary, or NULL if it is not writable. */
const char *cache_default_dir(Arena *arena);

/* Returns the path of the entry for LINE, which must have exactly one source. */
const char *cache_entry_path(const ObjectCache *cache, const ExecContext *exec,
                             const CommandLine *line);

/*
 * Writes out the files in the entry at PATH, and sets TRAITS to the flags that the entry was stored
 * with. Returns false if the entry is missing, damaged or out of date, or has an UNWANTED flag.
 */
bool cache_restore(Arena *arena, const char *path, unsigned unwanted, unsigned *traits);

/* Stores the inputs and outputs of a compile. Errors are ignored, since they only cost time. */
void cache_store(ObjectCache *cache, Arena *arena, const char *path, const FileAccesses *accesses,
                 unsigned traits);

/* Removes the least recently used entries if the cache has grown past its size limit. */
void cache_trim(ObjectCache *cache);
