/* Undoes what happened to a tool's output on its way into a log, a mail or a web page. */
#pragma once

#include "base/str.h"

/* The cleaner peeks this far past the text that it is asked to clean. */
enum { CLEANER_LOOKAHEAD = 512 };

/* A zeroed one is at the start of a log. */
typedef struct {
    bool has_started, is_in_line, line_has_prefix;
    bool has_windows_paths; /* so "\n" is part of a path, and no escaped line break */
    size_t wrap_width;      /* of a log that was folded at a fixed column; else 0 */
    size_t indent; /* of the lines that continue this one, where Spack wrapped it; else 0 */
    size_t column;
    unsigned open_templates;
    unsigned stray_bytes; /* in this line, that are not UTF-8 */
    bool has_unread_line; /* one has had too many of those */
} Cleaner;

/*
 * Cleans the string RAW up to END or a little past it, and returns where it stopped. The result,
 * which is no longer, goes to *OUT, which advances.
 */
const char *cleaner_run(Cleaner *cleaner, const char *raw, const char *end, char **out);
