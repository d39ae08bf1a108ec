/* Sorts what the reader found into a Log, while the text around it is still in view. */
#pragma once

#include "checks/explain/log.h"
#include "checks/explain/log_wordings.h"

typedef struct {
    const char *line; /* NULL if the log has no such line */
    size_t offset;
} MarkedLine;

typedef struct {
    Arena *arena;
    Log *log;
    MarkedLine error, stopped;
} Markers;

Plausible marker_is_plausible;

/* TEXT is the cleaned log from offset BASE on, and holds FOUND. */
void markers_add(Markers *markers, const Diagnostic *found, const char *text, size_t base);
/* At the end of the log. */
void markers_close(Markers *markers);
