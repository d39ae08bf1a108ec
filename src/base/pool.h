/* Runs independent tasks on several threads, as a parallel loop or from a queue. */
#pragma once

#include "base/arena.h"

#include <pthread.h>
#include <stddef.h>

/* Returns the number of CPUs that this process may run on. */
unsigned pool_processors(void);

/* Calls TASK(DATA, i) for each i below COUNT, on up to JOBS threads, and waits for all. */
void pool_run(unsigned jobs, size_t count, void (*task)(void *data, size_t index), void *data);

/* Starts a thread that calls RUN(DATA). The program exits if the thread cannot be created. */
pthread_t thread_start(void *(*run)(void *), void *data);

/* A queue for tasks that are not all known in advance. It starts up to JOBS threads on demand. */
typedef struct WorkQueue WorkQueue;

WorkQueue *queue_create(Arena *arena, unsigned jobs);
/* Schedules TASK(DATA), and returns without waiting for it. */
void queue_add(WorkQueue *queue, void (*task)(void *data), void *data);
/* Waits for all tasks, and joins the threads. Add no task afterwards. */
void queue_finish(WorkQueue *queue);
