/* The tracer runs in its own process, since a thread cannot trace another of the same process. */
#pragma once

#include "tracer/events.h"

typedef struct {
    int socket;              /* requests come in, and events go out */
    int acknowledgements;    /* a pipe */
    const ViewFolders *view; /* or NULL */
    const char *scratch_dir; /* removed if cuda-probe is killed; or NULL */
} TracerSetup;

/* Runs the tracer in a child of fork(). */
_Noreturn void tracer_process_run(const TracerSetup *setup);
