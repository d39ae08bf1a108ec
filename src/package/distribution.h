/*
 * The metadata of one version of a package, in any format. It comes either from a package file or
 * from the records of an installed package. The term is Python's.
 */
#pragma once

#include "package/format.h"
#include "package/relations/relation.h"

typedef struct {
    PackageFormat format;
    const char *name, *version; /* the version may be NULL */
    const char *full_version;   /* an rpm's EPOCH:VERSION-RELEASE; else NULL */
    const char *build;          /* conda's build string; or NULL */
    const char *architecture;   /* as the format spells it; NULL if any will do */
    bool is_for_other_system;   /* such as macOS */
    bool is_for_pypy;
    unsigned musllinux;          /* 102 if the wheel is tagged for musl 1.2; or 0 */
    unsigned manylinux;          /* 217 if the wheel's lowest tag is for glibc 2.17; or 0 */
    unsigned python;             /* 312 if it is only for CPython 3.12; else 0 */
    const char *python_versions; /* a wheel's specifiers, such as ">=3.9"; or NULL */
    Relations relations;
    const char *install_script; /* a deb's or rpm's post-install script; or NULL */
    bool is_essential;          /* a deb that every Debian system has */
    bool is_installed;          /* installed by pip or conda, so the user cannot rebuild it */
} Distribution;

/* Returns the name in the normalized form that Requirement.name has. */
const char *distribution_key(Arena *arena, const Distribution *distribution);
/* Returns the name and version, as in "torch 2.4.1". */
const char *distribution_title(Arena *arena, const Distribution *distribution);

/* Compares the versions of two distributions of the same format, like strcmp(). */
int distribution_compare(Arena *arena, const Distribution *a, const Distribution *b);
bool requirement_accepts(Arena *arena, PackageFormat format, const Requirement *requirement,
                         const char *version);
/* Returns whether DISTRIBUTION satisfies REQUIREMENT, by its own name or one that it provides. */
bool distribution_satisfies(Arena *arena, const Distribution *distribution,
                            const Requirement *requirement);

/*
 * Returns the relations that apply when DISTRIBUTION is installed for ROOT. A wheel's markers are
 * evaluated for ROOT's architecture and Python versions, and for EXTRAS, which may be NULL.
 */
Relations distribution_relations(Arena *arena, const Distribution *distribution,
                                 const Distribution *root, const Strings *extras);
