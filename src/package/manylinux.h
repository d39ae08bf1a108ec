/* What a manylinux tag lets a wheel take from the system. The tags are numbered as glibc: 217. */
#pragma once

#include "base/str.h"

/* Whether every system of any tag has this library. */
bool manylinux_has_library(const char *soname);

/*
 * The newest version node of VERSION's family that TAG allows, such as "GLIBCXX_3.4.19"; NULL if it
 * does not limit that family.
 */
const char *manylinux_limit(Arena *arena, unsigned tag, const char *version);
/* The lowest tag that allows VERSION; 0 if none that we know does. */
unsigned manylinux_lowest_tag(Arena *arena, const char *version);

/* Like strcmp, for version nodes of one family: GLIBC_2.9 is before GLIBC_2.17. */
int version_node_compare(const char *a, const char *b);
