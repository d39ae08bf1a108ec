/*
 * Follows processes with ptrace(2). Nothing is injected into their environment and no library is
 * preloaded, so it does not matter how a program is named, linked or started. Any thread may call
 * these functions.
 */
#pragma once

#include "base/context.h"
#include "tracer/events.h"

typedef struct Tracer Tracer;

typedef struct {
    EventKind kind;
    pid_t pid;
    int number;
    const char *text; /* ends in a NUL, and is valid until the next event */
    size_t text_size;
} Event;

/*
 * Starts the tracer process, which also serves VIEW unless that is NULL. Until tracer_end(), a
 * signal that ends cuda-probe ends the build's processes first.
 */
Tracer *tracer_start(const Context *context, const ViewFolders *view, Error *error);
/*
 * Ends the tracer. With a view, also kills all remaining processes and removes the upper directory.
 */
void tracer_end(Tracer *tracer);

/*
 * Starts to trace the calling thread and everything that it starts. With STARTS_BUILD, those
 * processes produce events. Returns 0, or the errno with which ptrace failed.
 */
int tracer_attach(Tracer *tracer, bool starts_build);
/* Sends the LISTENER from notifications_start() to the tracer process, and closes it. */
void tracer_listen(Tracer *tracer, int listener);
/* In a view, attributes the calling thread's file accesses to the recipe of PID from now on. */
void tracer_join_recipe(Tracer *tracer, pid_t pid);

/*
 * Waits for the next event, and returns false on a timeout. Only one thread may call this. It never
 * returns once a signal has interrupted cuda-probe.
 */
bool tracer_next_event(Tracer *tracer, int milliseconds, Event *event);

void tracer_resume(Tracer *tracer, pid_t pid, ResumeMode how);
/* Makes a process that is held at its start exit with STATUS, without running its program. */
void tracer_end_process(Tracer *tracer, pid_t pid, int status);
/* Kills PID and its descendants. */
void tracer_kill(Tracer *tracer, pid_t pid);
/* Kills what is left of the build, and drops the events that have not been read. */
void tracer_kill_build(Tracer *tracer);
