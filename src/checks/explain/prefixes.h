/* What others put around a tool's lines: prefixes and colour before them, a fold at their end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_PREFIX = 200 };

/* Past the indentation, time stamps, job names and mail quoting that open LINE. */
const char *skip_prefixes(const char *line);

/* Whether the prefix from LINE to TEXT ends in one of Spack's line numbers. */
bool is_numbered(const char *line, const char *text);

/* The column at which the lines of TEXT were folded in mid-word, or 0. */
size_t fold_width(const char *text);
