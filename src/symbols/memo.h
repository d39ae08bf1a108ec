/* A table of results that are slow to compute, shared by the threads that take shortcuts. */
#pragma once

#include "base/map.h"
#include "base/str.h"

#include <pthread.h>

/* The caller holds the lock from the lookup until a new result is stored. */
typedef struct {
    Arena *arena; /* for the keys and the results */
    pthread_mutex_t lock;
    Map results;
} Memo;

#define MEMO_INITIALIZER(arena)                                                                    \
    {                                                                                              \
        (arena), .lock = PTHREAD_MUTEX_INITIALIZER                                                 \
    }

/* Adds a zeroed TYPE under a copy of KEY, and returns it. */
#define memo_add(memo, key, Type)                                                                  \
    map_obtain((memo)->arena, &(memo)->results, str_copy((memo)->arena, key), Type)
