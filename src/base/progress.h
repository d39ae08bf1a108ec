/* The progress line that a long run shows on a terminal. Any thread may update it. */
#pragma once

#include "base/arena.h"

typedef struct Progress Progress;

/* Creates a progress line. It stays hidden for two seconds, so that short runs print nothing. */
Progress *progress_create(Arena *arena);

/*
 * Shows "ACTIVITY DONE/TOTAL". ACTIVITY is not copied. When DONE reaches TOTAL, the line is erased
 * before this function returns.
 */
void progress_update(Progress *progress, const char *activity, size_t done, size_t total);
