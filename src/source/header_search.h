/* Which of a tree's files an #include may mean, where the compiler's -I options are not known. */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    const char *path; /* NULL if there is none */
    bool is_only_one;
} NamedHeader;

/*
 * Of the files whose paths end in NAME, or in NAME.in, the nearest to INCLUDER. BY_NAME gives the
 * Strings of the paths that have a base name, without such an ".in".
 */
NamedHeader header_named(const Map *by_name, const char *includer, const char *name);
