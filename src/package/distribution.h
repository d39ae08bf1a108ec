/* A named release of some software, as its own metadata describes it: packed, or installed. */
#pragma once

#include "package/format.h"
#include "package/relations/relation.h"

typedef struct {
    PackageFormat format;
    const char *name, *version; /* the version may be NULL */
    const char *full_version;   /* of an rpm, with its epoch and release; else NULL */
    const char *build;          /* conda's build string; or NULL */
    const char *architecture;   /* in the format's own words; NULL if any will do */
    bool is_for_other_system;   /* such as macOS */
    bool is_for_pypy;
    unsigned musllinux;          /* 102 if a tag promises musl 1.2; or 0 */
    unsigned manylinux;          /* 217 if a tag promises glibc 2.17; the lowest, or 0 */
    unsigned python;             /* 312 if it is for CPython 3.12 alone; else 0 */
    const char *python_versions; /* the specifiers of those that a wheel is for; or NULL */
    Relations relations;
    const char *install_script; /* what a deb or an rpm runs once it is unpacked; or NULL */
    bool is_essential;          /* a deb that every Debian system has */
    bool is_installed;          /* in an environment, and so not the user's to rebuild */
} Distribution;

/* Its name as a Requirement has it. */
const char *distribution_key(Arena *arena, const Distribution *distribution);
/* "torch 2.4.1" */
const char *distribution_title(Arena *arena, const Distribution *distribution);

/* Like strcmp, for the versions of two of one format. */
int distribution_compare(Arena *arena, const Distribution *a, const Distribution *b);
bool requirement_accepts(Arena *arena, PackageFormat format, const Requirement *requirement,
                         const char *version);
/* Whether it is what REQUIREMENT asks for, by its own name or by one that it provides. */
bool distribution_satisfies(Arena *arena, const Distribution *distribution,
                            const Requirement *requirement);

/*
 * Its relations once it is installed for the sake of ROOT, whose processor and Pythons decide a
 * wheel's markers. EXTRAS are those that were asked for, and may be NULL.
 */
Relations distribution_relations(Arena *arena, const Distribution *distribution,
                                 const Distribution *root, const Strings *extras);
