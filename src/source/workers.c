/* Keeps idle workers on a stack. */
#include "source/workers.h"

/* A worker that has read a unit with more tokens than this is freed instead of reused. */
enum { MAX_TOKENS_KEPT = 1 << 20 };

struct Workers {
    Arena *arena;
    pthread_mutex_t lock;
    VEC(Worker) idle;
};

static void release_all(void *data)
{
    const Workers *workers = data;
    vec_each (worker, &workers->idle)
        arena_destroy(worker->arena);
}

Workers *workers_create(Arena *arena)
{
    Workers *workers = arena_new(arena, Workers);
    *workers = (Workers){arena, .lock = PTHREAD_MUTEX_INITIALIZER};
    arena_defer(arena, release_all, workers);
    return workers;
}

Worker workers_take(Workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    const Worker idle = workers->idle.len ? workers->idle.at[--workers->idle.len] : (Worker){0};
    pthread_mutex_unlock(&workers->lock);
    if (idle.arena)
        return idle;
    Arena *arena = arena_create();
    return (Worker){arena, preprocessor_create(arena), parser_create(arena)};
}

void workers_give_back(Workers *workers, Worker worker, const Preprocessed *unit)
{
    if (unit->work > MAX_TOKENS_KEPT) {
        arena_destroy(worker.arena);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    vec_push(workers->arena, &workers->idle, worker);
    pthread_mutex_unlock(&workers->lock);
}
