/* In the tracer process: what to do each time that a traced thread stops. */
#pragma once

#include "tracer/events.h"
#include "tracer/tasks.h"

typedef struct {
    Arena *arena;
    Tasks tasks;
    ViewState view;   /* without an overlay, only forks, execs, exits and signals stop a thread */
    int listener;     /* for notifications; or -1 */
    Buffer events;    /* that are yet to be sent */
    bool is_stopping; /* nothing is held any more */
} Tracing;

/* Starts to trace the thread TID of cuda-probe itself. Returns an errno, or 0. */
int tracing_attach(Tracing *tracing, pid_t tid, bool starts_build);

/* Takes what waitpid() has said of TID. */
void tracing_handle(Tracing *tracing, pid_t tid, int wait_status);

/* Takes one that the listener has. */
void tracing_handle_notification(Tracing *tracing);

/* Lets TASK go on, if it is held. It may be gone afterwards. */
void tracing_resume(Tracing *tracing, Task *task, Resumption how, int exit_status);
