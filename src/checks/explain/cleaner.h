/*
 * Undoes the changes that a tool's output has suffered on its way into a log, a mail or a web page.
 */
#pragma once

#include "base/str.h"

/* The cleaner reads up to this many bytes past the text that it is asked to clean. */
enum { CLEANER_LOOKAHEAD = 512 };

/* The state between pieces of a log. It starts zeroed. */
typedef struct {
    bool has_started, is_in_line, line_has_prefix;
    bool has_windows_paths; /* if so, "\n" is part of a path and not an escaped line break */
    size_t wrap_width;      /* the column at which the log was folded, or 0 */
    size_t indent; /* the indentation of continuation lines where Spack wrapped this line, or 0 */
    size_t column;
    unsigned open_templates;
    unsigned stray_bytes; /* the number of bytes in this line that are not UTF-8 */
    bool has_unread_line; /* some line has had too many such bytes */
} Cleaner;

/*
 * Cleans the string RAW up to END or slightly past it, and returns where it stopped. Writes the
 * result, which is never longer than the input, to *OUT and advances *OUT.
 */
const char *cleaner_run(Cleaner *cleaner, const char *raw, const char *end, char **out);
