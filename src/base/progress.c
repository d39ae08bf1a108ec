/* A separate thread draws the line, because a step may block for a long time between updates. */
#include "base/progress.h"

#include "base/error.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { HIDDEN_SECONDS = 2, REDRAW_NANOSECONDS = 200000000, NANOSECONDS_PER_SECOND = 1000000000 };

struct Progress {
    pthread_mutex_t lock;
    pthread_cond_t ended;
    pthread_t thread;
    struct timespec next_draw;
    const char *activity; /* NULL between steps */
    size_t done, total;
    bool has_thread, is_drawn, has_ended;
};

static void erase(Progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}

static void draw(Progress *progress)
{
    if (progress->total > 1)
        fprintf(stderr, "\r%s %zu/%zu\033[K", progress->activity, progress->done, progress->total);
    else
        fprintf(stderr, "\r%s\033[K", progress->activity);
    progress->is_drawn = true;
}

static struct timespec from_now(time_t seconds, long nanoseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    nanoseconds += now.tv_nsec;
    return (struct timespec){now.tv_sec + seconds + nanoseconds / NANOSECONDS_PER_SECOND,
                             nanoseconds % NANOSECONDS_PER_SECOND};
}

static void *redraw_until_ended(void *data)
{
    Progress *progress = data;
    pthread_mutex_lock(&progress->lock);
    while (!progress->has_ended) {
        if (pthread_cond_timedwait(&progress->ended, &progress->lock, &progress->next_draw) == 0)
            continue;
        if (progress->activity)
            draw(progress);
        progress->next_draw = from_now(0, REDRAW_NANOSECONDS);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

static void end(void *data)
{
    Progress *progress = data;
    pthread_mutex_lock(&progress->lock);
    progress->has_ended = true;
    pthread_cond_signal(&progress->ended);
    pthread_mutex_unlock(&progress->lock);
    if (progress->has_thread)
        pthread_join(progress->thread, NULL);
}

Progress *progress_create(Arena *arena)
{
    Progress *progress = arena_new(arena, Progress);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&progress->ended, &monotonic);
    pthread_mutex_init(&progress->lock, NULL);
    progress->next_draw = from_now(HIDDEN_SECONDS, 0);
    arena_defer(arena, end, progress);
    return progress;
}

void progress_update(Progress *progress, const char *activity, size_t done, size_t total)
{
    pthread_mutex_lock(&progress->lock);
    progress->activity = done < total ? activity : NULL;
    progress->done = done;
    progress->total = total;
    if (!progress->activity)
        erase(progress);
    else if (!progress->has_thread)
        progress->has_thread =
            pthread_create(&progress->thread, NULL, redraw_until_ended, progress) == 0;
    pthread_mutex_unlock(&progress->lock);
}
