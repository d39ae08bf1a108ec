/* The tracer process's record of each thread that it traces. */
#pragma once

#include "tracer/view/call.h"

typedef enum {
    TASK_RUNNING,
    TASK_UNCLAIMED,     /* it is new and stopped, and its parent's stop has yet to say whose */
    TASK_HELD_AT_START, /* until it is resumed */
    TASK_HELD_AT_END,
    TASK_LEAVING_EXEC, /* it is to exit: first its execve() returns, */
    TASK_TO_EXIT,      /* and then its next call becomes exit_group() */
} TaskState;

typedef struct Task Task;
struct Task {
    ViewTask view; /* with its thread id */
    TaskState state;
    /* The process that its events are reported for: its own, or the step that it is part of. 0 if
     * it is no part of the build. */
    pid_t reported_as;
    bool is_step;      /* or a part of one */
    bool starts_build; /* a thread of ours */
    int exit_status;   /* for TASK_TO_EXIT */
    Task *next;
};

enum { TASK_BUCKETS = 1024 };

/* A zeroed one is empty. */
typedef struct {
    Task *buckets[TASK_BUCKETS];
} Tasks;

/* NULL if there is none. */
Task *tasks_find(const Tasks *tasks, pid_t tid);
Task *tasks_add(Tasks *tasks, pid_t tid);
void tasks_remove(Tasks *tasks, Task *task);
/* The one after TASK, or the first. */
Task *tasks_next(const Tasks *tasks, const Task *task);
