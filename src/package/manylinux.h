/*
 * The manylinux policies: the libraries and symbol versions that a wheel may use from the system. A
 * tag is represented by its glibc version, so 217 is manylinux_2_17.
 */
#pragma once

#include "binary/binary.h"

enum { MANYLINUX_NONE = 999 }; /* no tag allows it; compares greater than any tag */

/* Each of these returns the lowest tag that allows its argument. */

unsigned manylinux_for_library(const char *soname);
/* Returns 0 if the policies do not restrict the version's family, as for GOMP_4.0. */
unsigned manylinux_for_version(Machine machine, const char *version);
/* Returns 0 except for the few symbols that some systems' copies of the library do not export. */
unsigned manylinux_for_symbol(const char *soname, const char *symbol);
unsigned manylinux_for_machine(Machine machine);

/* Returns whether TAG allows the version node. A tag newer than our table is assumed to. */
bool manylinux_allows_version(unsigned tag, Machine machine, const char *version);

/* Returns whether SONAME is one of glibc's own libraries, or its loader. */
bool library_is_of_glibc(const char *soname);
/* Compares two version nodes of one family like strcmp(): GLIBC_2.9 is before GLIBC_2.17. */
int version_node_compare(const char *a, const char *b);
/* Returns "2.17" for GLIBC_2.17 and the family GLIBC, or NULL if VERSION is of another family. */
const char *version_node_number(const char *version, const char *family);
