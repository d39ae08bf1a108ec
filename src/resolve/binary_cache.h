/* A cache of parsed binaries, so that a run reads each file only once. It is thread-safe. */
#pragma once

#include "base/context.h"
#include "binary/binary.h"

typedef struct {
    const char *path;     /* the cache key; pass real paths to get more hits */
    const char *shown;    /* the name in reports, and Binary.path; by default PATH */
    const Binary *binary; /* NULL if unreadable; BINARY_OTHER for a non-binary file */
    const char *problem;  /* why the file cannot be read, without its path; or NULL */
} BinaryFile;

typedef struct BinaryCache BinaryCache;

/* Creates a cache. Its files stay mapped until the context's arena is destroyed. */
BinaryCache *binary_cache_create(const Context *context);

/*
 * Returns the entry for PATH, never NULL. A missing file gets an entry with a problem, and keeps
 * that entry even if the file appears later.
 */
const BinaryFile *binary_cache_open(BinaryCache *cache, const char *path);
/* Like binary_cache_open(). If the file is not cached yet, reports will call it SHOWN. */
const BinaryFile *binary_cache_open_as(BinaryCache *cache, const char *path, const char *shown);
