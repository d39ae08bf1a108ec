/* The tracer is a process of its own, since no thread can trace another of the same process. */
#pragma once

#include "tracer/events.h"

typedef struct {
    int socket;              /* requests come in, and events go out */
    int acknowledgements;    /* a pipe */
    const ViewFolders *view; /* or NULL */
    const char *scratch_dir; /* which it removes if cuda-probe is killed; or NULL */
} TracerSetup;

/* For a child of fork(). */
_Noreturn void tracer_process_run(const TracerSetup *setup);
