#include "base/pool.h"

#include "base/error.h"
#include "base/vec.h"

#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 1024 };

typedef struct {
    void (*task)(void *, size_t);
    void *data;
    size_t count;
    atomic_size_t next;
} Work;

unsigned pool_processors(void)
{
    cpu_set_t allowed; /* a batch system may restrict a job to some of the node's CPUs */
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *run_tasks(void *shared)
{
    Work *work = shared;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->task(work->data, index);
    return NULL;
}

void pool_run(unsigned jobs, size_t count, void (*task)(void *data, size_t index), void *data)
{
    Work work = {task, data, count, 0};
    pthread_t helpers[MAX_THREADS];
    size_t started = 0;
    /* The calling thread runs tasks too, so a failure to start a thread is harmless. */
    while (started + 1 < jobs && started + 1 < count && started < MAX_THREADS &&
           pthread_create(&helpers[started], NULL, run_tasks, &work) == 0)
        started++;
    run_tasks(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
}

pthread_t thread_start(void *(*run)(void *), void *data)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, data) != 0)
        die("cannot start a thread");
    return thread;
}

typedef struct {
    void (*run)(void *);
    void *data;
} QueuedTask;

struct WorkQueue {
    Arena *arena;
    unsigned jobs;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    VEC(QueuedTask) tasks;
    VEC(pthread_t) threads;
    size_t started, finished; /* counts of tasks */
    bool is_closed;
};

WorkQueue *queue_create(Arena *arena, unsigned jobs)
{
    WorkQueue *queue = arena_new(arena, WorkQueue);
    *queue =
        (WorkQueue){arena, jobs, PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    return queue;
}

static void *serve_queue(void *shared)
{
    WorkQueue *queue = shared;
    pthread_mutex_lock(&queue->lock);
    while (queue->started < queue->tasks.len || !queue->is_closed) {
        if (queue->started == queue->tasks.len) {
            pthread_cond_wait(&queue->changed, &queue->lock);
            continue;
        }
        const QueuedTask task = queue->tasks.at[queue->started++];
        pthread_mutex_unlock(&queue->lock);
        task.run(task.data);
        pthread_mutex_lock(&queue->lock);
        queue->finished++;
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

void queue_add(WorkQueue *queue, void (*task)(void *data), void *data)
{
    pthread_mutex_lock(&queue->lock);
    vec_push(queue->arena, &queue->tasks, (QueuedTask){task, data});
    if (queue->tasks.len - queue->finished > queue->threads.len && queue->threads.len < queue->jobs)
        vec_push(queue->arena, &queue->threads, thread_start(serve_queue, queue));
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void queue_finish(WorkQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    vec_each (thread, &queue->threads)
        pthread_join(*thread, NULL);
}
