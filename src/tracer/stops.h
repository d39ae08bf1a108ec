/* Handles the stops of traced threads, in the tracer process. */
#pragma once

#include "tracer/events.h"
#include "tracer/tasks.h"

typedef struct {
    Arena *arena;
    Tasks tasks;
    ViewState view;   /* without an overlay, only forks, execs, exits and signals stop a thread */
    int listener;     /* the descriptor for seccomp notifications, or -1 */
    Buffer events;    /* events that have not been sent yet */
    bool is_stopping; /* the build is being stopped, so no process is held */
} Tracing;

/* Starts to trace the thread TID of cuda-probe itself. Returns an errno, or 0. */
int tracing_attach(Tracing *tracing, pid_t tid, bool starts_build);

/* Handles a status that waitpid() returned for TID. */
void tracing_handle(Tracing *tracing, pid_t tid, int wait_status);

/* Handles one notification that is pending on the listener. */
void tracing_handle_notification(Tracing *tracing);

/* Resumes TASK if it is held. This may free TASK. */
void tracing_resume(Tracing *tracing, Task *task, ResumeMode how, int exit_status);
