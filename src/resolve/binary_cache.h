/* Every binary that a run has opened, each read once. Any thread may use it. */
#pragma once

#include "base/context.h"
#include "binary/binary.h"

typedef struct {
    const char *path;     /* as it was asked for, which is the key; pass real paths to share more */
    const char *shown;    /* what reports call it, and so its Binary.path; by default the same */
    const Binary *binary; /* BINARY_OTHER for a file of another kind; NULL if there is a problem */
    const char *problem;  /* why it cannot be read, without the path; else NULL */
} BinaryFile;

typedef struct BinaryCache BinaryCache;

/* It lives, and its files stay mapped, as long as the context's arena. */
BinaryCache *binary_cache_create(const Context *context);

/* Never NULL: a file that is absent has a problem too, and keeps it even if it appears later. */
const BinaryFile *binary_cache_open(BinaryCache *cache, const char *path);
/* The same; if it is new, reports will call it SHOWN. */
const BinaryFile *binary_cache_open_as(BinaryCache *cache, const char *path, const char *shown);
