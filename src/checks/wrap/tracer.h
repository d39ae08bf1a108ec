/*
 * Runs the user's command, and sees each program that it starts, through ptrace(2). Only forks,
 * execs and signals stop a process, never its system calls. Nothing is put into its environment or
 * its address space, so it cannot matter how a program is named, linked or started.
 */
#pragma once

#include "base/context.h"

typedef enum {
    TRACE_DESCENDANTS, /* see what it starts, too */
    TRACE_END_ONLY,
    TRACE_NO_MORE,
} TraceChoice;

/* The process waits while one of these runs. */
typedef struct {
    TraceChoice (*started)(void *data, pid_t pid);
    /* Its parent learns of it only afterwards, so nothing has been tidied away. */
    void (*ended)(void *data, pid_t pid, int status);
    void *data;
} TraceObserver;

typedef struct {
    int status;  /* as in the shell: 128 plus the signal that ended it */
    int refusal; /* the errno with which tracing was refused, so that it ran unseen; or 0 */
} TracedRun;

/*
 * False if ARGV cannot be started. A signal that ends this program goes to all of the command's
 * processes first, and then this does not return.
 */
bool trace_command(const Context *context, const Strings *argv, bool output_to_stderr,
                   const TraceObserver *observer, TracedRun *run, Error *error);

/* The strings of a file such as /proc/PID/cmdline. */
Strings traced_strings(Arena *arena, pid_t pid, const char *name);
/* What a symlink such as /proc/PID/cwd points at; or "". */
const char *traced_link(Arena *arena, pid_t pid, const char *name);
/* 0 if it is unknown. */
pid_t traced_parent(Arena *arena, pid_t pid);
