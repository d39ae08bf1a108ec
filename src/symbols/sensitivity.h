/* What a project's own text says that would make a cheaper compile give another answer. */
#pragma once

#include "base/map.h"
#include "base/str.h"

#include <pthread.h>

/* Remembers for each file the REDUCED_* of units.h that its text is sensitive to. */
typedef struct {
    Arena *arena;
    Strings roots; /* the project's folders. Installed headers are taken to work either way */
    pthread_mutex_t lock;
    Map by_path;
} Sensitivities;

/* That of the project's own files among PATHS, which SOURCE's compile reads. For any thread. */
unsigned files_sensitivity(Sensitivities *known, Arena *arena, const char *source,
                           const Strings *paths);
