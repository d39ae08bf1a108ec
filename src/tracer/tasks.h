/* The tracer process's record of each thread that it traces. */
#pragma once

#include "tracer/view/call.h"

typedef enum {
    TASK_RUNNING,
    TASK_UNCLAIMED,     /* a new thread that stopped before its parent reported the fork */
    TASK_HELD_AT_START, /* waiting for tracing_resume(), like the next */
    TASK_HELD_AT_END,
    TASK_LEAVING_EXEC, /* told to exit, and waiting for its execve() to return */
    TASK_TO_EXIT,      /* told to exit, so its next call becomes exit_group() */
} TaskState;

typedef struct Task Task;
struct Task {
    ViewTask view; /* includes the thread id */
    TaskState state;
    /*
     * The process that this thread's events are reported for: its own process, or the step that it
     * belongs to. It is 0 for a thread that is not part of the build.
     */
    pid_t reported_as;
    bool is_step;      /* it is a step, or belongs to one */
    bool starts_build; /* a thread of cuda-probe whose children are the build */
    int exit_status;   /* for TASK_TO_EXIT */
    Task *next;
};

enum { TASK_BUCKETS = 1024 };

/* A zeroed table is empty. */
typedef struct {
    Task *buckets[TASK_BUCKETS];
} Tasks;

/* Returns NULL if TID has no task. */
Task *tasks_find(const Tasks *tasks, pid_t tid);
Task *tasks_add(Tasks *tasks, pid_t tid);
void tasks_remove(Tasks *tasks, Task *task);
/* Returns the task after TASK, or the first task if TASK is NULL. Returns NULL at the end. */
Task *tasks_next(const Tasks *tasks, const Task *task);
