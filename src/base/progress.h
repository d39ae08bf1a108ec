/* The line on a terminal that says what a long run is doing. Any thread may update it. */
#pragma once

#include "base/arena.h"

typedef struct Progress Progress;

/* The line stays hidden for the first two seconds from now, so that short runs print nothing. */
Progress *progress_create(Arena *arena);

/* ACTIVITY is borrowed. When DONE == TOTAL, the line is erased before this returns. */
void progress_update(Progress *progress, const char *activity, size_t done, size_t total);
