/* Guesses which file of a tree an #include refers to, when the -I options are not known. */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    const char *path; /* NULL if no file matches */
    bool is_unique;
} HeaderMatch;

/*
 * Returns the file nearest to INCLUDER whose path ends in NAME or NAME.in. BY_NAME maps each base
 * name, without a final ".in", to the Strings of the paths that have it.
 */
HeaderMatch header_search(const Map *by_name, const char *includer, const char *name);
