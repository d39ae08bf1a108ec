/*
 * The objects of earlier compiles. An entry is found by the command, the folder, the variables
 * that a compiler reads and the text of the source. It is used only if each file that the compile
 * looked up is as it was: the compiler's own programs, the headers, and the places where a header
 * was looked for and not found. For the threads inside a private view.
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

/* Where the user's cache belongs, made if need be. NULL if there is no such place. */
const char *cache_default_dir(Arena *arena);

/* The path of the entry for LINE, which has one source. */
const char *cache_entry_path(const ObjectCache *cache, const CommandSetting *exec,
                             const CommandLine *line);

/*
 * Writes the outputs of the entry at PATH, and gives the TRAITS that it was stored with. False if
 * it is absent, damaged or out of date, or has one of the UNWANTED traits.
 */
bool cache_restore(Arena *arena, const char *path, unsigned unwanted, unsigned *traits);

/* A cache that cannot be written only costs time, so this does not fail. */
void cache_store(ObjectCache *cache, Arena *arena, const char *path, const FileAccesses *accesses,
                 unsigned traits);

/* If it has grown past its limit, removes the entries that have gone unused the longest. */
void cache_trim(ObjectCache *cache);
