/* Runs independent tasks on several threads. */
#pragma once

#include "base/arena.h"

#include <pthread.h>
#include <stddef.h>

/* The processors that this process may use. */
unsigned pool_processors(void);

/* Calls TASK(DATA, i) for each i below COUNT, on up to JOBS threads, and waits for all. */
void pool_run(unsigned jobs, size_t count, void (*task)(void *data, size_t index), void *data);

/* A thread that the program cannot do without: it ends if there is no room for one. */
pthread_t thread_start(void *(*run)(void *), void *data);

/* Tasks that arrive one by one. Threads are started as they are needed. */
typedef struct WorkQueue WorkQueue;

WorkQueue *queue_create(Arena *arena, unsigned jobs);
void queue_add(WorkQueue *queue, void (*task)(void *data), void *data);
/* Waits for all of its tasks, and ends its threads. */
void queue_finish(WorkQueue *queue);
