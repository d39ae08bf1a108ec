/* Starts a build's first process, on a thread of its own whose children the tracer reports. */
#pragma once

#include "tracer/tracer.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    const Context *context;
    Tracer *tracer;
    Strings argv, environment;
    const char *dir; /* NULL: ours */
    enum {
        OUTPUT_KEPT,      /* it has our standard input, output and error */
        OUTPUT_TO_STDERR, /* the same, but our standard output is for the report alone */
        OUTPUT_CAPTURED,  /* in a view: it reads nothing, and the tracer reports its messages */
    } output;
    bool skips_messages;  /* though its output is captured */
    size_t console_limit; /* how much of what it prints is kept */
    /* The rest is set here. */
    Buffer console;
    atomic_bool is_console_full;
    pthread_t thread;
    atomic_bool has_ended;
    int ptrace_error; /* the errno with which tracing was refused, so that it ran unseen; or 0 */
    int start_error;  /* the errno with which it could not be started; or 0 */
    int status;       /* as in the shell */
} Launch;

void launch_start(Launch *launch);
/* Waits for the process to end. */
void launch_finish(Launch *launch);
