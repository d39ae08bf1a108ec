/*
 * Follows processes with ptrace(2). Nothing is put into their environment or their address space,
 * so it cannot matter how a program is named, linked or started. Any thread may call these.
 */
#pragma once

#include "base/context.h"
#include "tracer/events.h"

typedef struct Tracer Tracer;

typedef struct {
    EventKind kind;
    pid_t pid;
    int number;
    const char *text; /* ends in a NUL, and lasts until the next event */
    size_t text_size;
} Event;

/*
 * With a VIEW, it also serves that. Until tracer_end(), a signal that ends this program ends the
 * build's processes first.
 */
Tracer *tracer_start(const Context *context, const ViewFolders *view, Error *error);
/* In a view, this ends every process that is left, and removes the upper folder. */
void tracer_end(Tracer *tracer);

/*
 * Has the calling thread traced, with all that it starts. With STARTS_BUILD, there are events for
 * those processes. Returns the errno with which ptrace is refused, or 0.
 */
int tracer_attach(Tracer *tracer, bool starts_build);
/* Gives it the LISTENER of notifications_start(), which is closed here. */
void tracer_listen(Tracer *tracer, int listener);
/* In a view: what the calling thread does to files from now on counts for the recipe of PID. */
void tracer_work_for(Tracer *tracer, pid_t pid);

/* For one thread. False if there was none in that time. After such a signal, it never returns. */
bool tracer_next_event(Tracer *tracer, int milliseconds, Event *event);

void tracer_resume(Tracer *tracer, pid_t pid, Resumption how);
/* Has a process that is held at its start end with STATUS, without running its program. */
void tracer_end_process(Tracer *tracer, pid_t pid, int status);
/* Kills it and its descendants. */
void tracer_kill(Tracer *tracer, pid_t pid);
/* Kills what is left of the build, and drops the events that have not been read. */
void tracer_kill_build(Tracer *tracer);
