/* A hash table of tasks, keyed by thread id. */
#include "tracer/tasks.h"

#include <stdlib.h>

static size_t bucket_of(pid_t tid)
{
    return (size_t)tid % TASK_BUCKETS;
}

Task *tasks_find(const Tasks *tasks, pid_t tid)
{
    Task *task = tasks->buckets[bucket_of(tid)];
    while (task && task->view.pid != tid)
        task = task->next;
    return task;
}

Task *tasks_add(Tasks *tasks, pid_t tid)
{
    Task *task = malloc(sizeof *task), **first = &tasks->buckets[bucket_of(tid)];
    if (!task)
        die("out of memory");
    *task = (Task){.view.pid = tid, .next = *first};
    return *first = task;
}

void tasks_remove(Tasks *tasks, Task *task)
{
    Task **link = &tasks->buckets[bucket_of(task->view.pid)];
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
    free(task);
}

Task *tasks_next(const Tasks *tasks, const Task *task)
{
    if (task && task->next)
        return task->next;
    for (size_t bucket = task ? bucket_of(task->view.pid) + 1 : 0; bucket < TASK_BUCKETS; bucket++)
        if (tasks->buckets[bucket])
            return tasks->buckets[bucket];
    return NULL;
}
