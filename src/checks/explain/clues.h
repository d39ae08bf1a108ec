/* Sorts what the reader found into a Log, while the text around it is still in view. */
#pragma once

#include "checks/explain/log.h"
#include "checks/explain/phrases.h"

typedef struct {
    const char *line; /* NULL if the log has no such line */
    size_t offset;
} Sighting;

typedef struct {
    Arena *arena;
    Log *log;
    Sighting probe, configured, configure_failed, error, stopped;
    size_t last_trial; /* the offset of the check that configure failed on */
} Clues;

Plausible clue_is_plausible;

/* TEXT is the cleaned log from offset BASE on, and holds FOUND. */
void clues_add(Clues *clues, const Diagnostic *found, const char *text, size_t base);
/* At the end of the log. */
void clues_close(Clues *clues);
