/* Starts the first process of a build from its own thread, whose children the tracer follows. */
#pragma once

#include "tracer/tracer.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    const Context *context;
    Tracer *tracer;
    Strings argv, environment;
    const char *dir; /* NULL for the current directory */
    enum {
        OUTPUT_KEPT,      /* it inherits our standard input, output and error */
        OUTPUT_TO_STDERR, /* likewise, but its standard output goes to our standard error */
        OUTPUT_CAPTURED,  /* for a view: its input is /dev/null, and its output is hidden */
    } output;
    bool skips_messages;  /* the tracer does not report what each process prints */
    size_t console_limit; /* how many bytes of output to keep in `console` */
    /* The remaining members are results. */
    Buffer console;
    atomic_bool is_console_full;
    pthread_t thread;
    atomic_bool has_ended;
    int ptrace_error; /* the errno if ptrace was refused and it ran untraced, else 0 */
    int start_error;  /* the errno if it could not be started, else 0 */
    int status;       /* the exit status, or 128 plus the signal */
} Launch;

void launch_start(Launch *launch);
/* Waits for the process to end. */
void launch_finish(Launch *launch);
