/* What a manylinux tag lets a wheel take from the system. The tags are numbered as glibc: 217. */
#pragma once

#include "binary/binary.h"

enum { MANYLINUX_NONE = 999 }; /* later than any tag */

/* Each gives the first tag that allows the thing. */

unsigned manylinux_for_library(const char *soname);
/* 0 if the tags say nothing of its family, as of GOMP_4.0. */
unsigned manylinux_for_version(Machine machine, const char *version);
/* 0 for all but a few symbols, which not every system's copy of that library exports. */
unsigned manylinux_for_symbol(const char *soname, const char *symbol);
unsigned manylinux_for_machine(Machine machine);

/* Whether the systems of TAG have this version node, or may have it as they are newer than we know.
 */
bool manylinux_allows_version(unsigned tag, Machine machine, const char *version);

/* Whether it is a library of glibc itself, or its loader. */
bool library_is_of_glibc(const char *soname);
/* Like strcmp, for version nodes of one family: GLIBC_2.9 is before GLIBC_2.17. */
int version_node_compare(const char *a, const char *b);
/* "2.17" for GLIBC_2.17, and "3.4.19" for GLIBCXX_3.4.19; NULL if it is not a number of FAMILY. */
const char *version_node_number(const char *version, const char *family);
