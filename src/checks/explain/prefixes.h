/*
 * Recognizes what other programs do to a tool's lines: add prefixes and colour, and fold them at a
 * fixed column.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_PREFIX_LENGTH = 200 };

/* Returns LINE without its indentation, time stamps, job names and mail quoting. */
const char *skip_prefixes(const char *line);

/* Whether the prefix from LINE to TEXT ends in one of Spack's line numbers. */
bool is_numbered(const char *line, const char *text);

/* Returns the column at which the lines of TEXT were folded in mid-word, or 0. */
size_t fold_width(const char *text);
