/* Undoes what happened to a tool's output on its way into a log, a mail or a web page. */
#pragma once

#include "base/str.h"

/* The cleaner peeks this far past the text that it is asked to clean. */
enum { CLEANER_LOOKAHEAD = 512 };
/* A byte of Windows-1252 may take this many in UTF-8. */
enum { CLEANER_GROWTH = 3 };

/* One with nothing but an arena is at the start of a log. */
typedef struct {
    Arena *arena;
    const char **western; /* bytes 0x80 to 0xff of Windows-1252 in UTF-8; made when first needed */
    bool has_met_other_encoding;
    bool has_started, is_in_line, line_has_prefix;
    bool has_windows_paths; /* so "\n" is part of a path, and no escaped line break */
    size_t wrap_width;      /* of a log that was folded at a fixed column; else 0 */
    size_t indent; /* of the lines that continue this one, where Spack wrapped it; else 0 */
    size_t column;
    unsigned open_templates;
} Cleaner;

/*
 * Cleans the string RAW up to END or a little past it, and returns where it stopped. The result
 * goes to *OUT, which advances.
 */
const char *cleaner_run(Cleaner *cleaner, const char *raw, const char *end, char **out);
