/* Sorts what the reader found into a Log, while the text around it is still in view. */
#pragma once

#include "checks/explain/contents.h"
#include "diagnose/messages/wording.h"

/* What a log shows besides diagnostics. */
typedef enum {
    MARKER_NOT_FOUND = DIAGNOSTIC_CUSTOM, /* something is not found, which may be a -lNAME */
    MARKER_PROSE_NAME,   /* a sentence calls a name missing, which may be no symbol */
    MARKER_NO_BUILD,     /* Open MPI's --enable-mca-no-build */
    MARKER_CUDA_SOURCE,  /* a sentence speaks of CUDA sources */
    MARKER_DEFINITION,   /* a linker hints at a like name that is defined */
    MARKER_LOCAL_STUBS,  /* nvcc warns that it keeps kernel templates to their own file */
    MARKER_CONDA_LINKER, /* the linker is one of conda's */
    MARKER_NO_RULE,      /* make misses a file, which may be a library */
    MARKER_ERROR,        /* some program reports an error */
    MARKER_ERROR_CODE,   /* or a library's status, unless that is SUCCESS */
    MARKER_STOPPED,      /* the build or the job stopped */
} MarkerKind;

typedef struct {
    const char *line; /* NULL if the log has no such line */
    size_t offset;
} MarkedLine;

typedef struct {
    Arena *arena;
    Log *log;
    MarkedLine error, stopped;
} Markers;

Plausible marker_accepts_match;

/* TEXT is the cleaned log from offset BASE on, and holds FOUND. */
void markers_add(Markers *markers, const Diagnostic *found, const char *text, size_t base);
/* At the end of the log. */
void markers_close(Markers *markers);
