/*
 * Stores the reader's matches in a Log, while the text around them is still in the window. A marker
 * is a match that gives context and is not in itself a diagnostic.
 */
#pragma once

#include "checks/explain/contents.h"
#include "diagnose/messages/pattern.h"

typedef enum {
    MARKER_NOT_FOUND = DIAGNOSTIC_CUSTOM, /* something was not found, which may be a library */
    MARKER_PROSE_NAME,   /* a sentence says that a name is missing, which may not be a symbol */
    MARKER_NO_BUILD,     /* Open MPI's --enable-mca-no-build */
    MARKER_CUDA_SOURCE,  /* a sentence mentions CUDA sources */
    MARKER_DEFINITION,   /* a linker suggests a similar name that is defined */
    MARKER_LOCAL_STUBS,  /* nvcc warns that the stubs of kernel templates are local */
    MARKER_CONDA_LINKER, /* the linker is one of conda's */
    MARKER_NO_RULE,      /* make has no rule for a file, which may be a library */
    MARKER_ERROR,        /* some program reports an error */
    MARKER_ERROR_CODE,   /* a CUDA library's status code, other than SUCCESS */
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

MatchValidator marker_accepts_match;

/* Stores the match FOUND. TEXT is the cleaned log from offset BASE on, and contains the match. */
void markers_add(Markers *markers, const Diagnostic *found, const char *text, size_t base);
/*
 * Call this at the end of the log. It drops the diagnostics that belong to a configure step, and
 * sets the log's `failure`.
 */
void markers_close(Markers *markers);
