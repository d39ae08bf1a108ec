/*
 * The projects whose configure flags are known: their optional parts, and the flags that leave a
 * part out.
 */
#pragma once

#include "base/str.h"

typedef struct KnownProject KnownProject;

/* Returns the project for Open MPI, PMIx, PRRTE and any other tree with --enable-mca-no-build. */
const KnownProject *project_mca(void);
bool known_project_is_mca(const KnownProject *project);
/* Returns the project whose AC_INIT has this PACKAGE name, or NULL. */
const KnownProject *known_project_named(const char *package);
/*
 * Returns the project that a directory in PATH is named after, such as ucx-1.18, or NULL. Sets
 * *WITHIN to the rest of the path.
 */
const KnownProject *known_project_in_path(Arena *arena, const char *path, const char **within);

/* Returns the optional part that PATH belongs to, or NULL. PATH is relative to the tree's top. */
const char *known_project_part_of(Arena *arena, const KnownProject *project, const char *path);

/*
 * Returns the name of PART in options: "efa" for prov-efa, "ucx" for pml-ucx. PROJECT may be NULL.
 */
const char *known_project_feature(const KnownProject *project, const char *part);

/*
 * Returns the default value of the option that lists the parts to build, as read from the tree at
 * TOP. Returns NULL if there is no such option, or if its default is simply all parts.
 */
const char *known_project_default_list(Arena *arena, const KnownProject *project, const char *top);

/* Returns the flags that leave out PARTS, given the user's ARGS. Not for MCA projects. */
Strings known_project_flags_without(Arena *arena, const KnownProject *project, const Strings *parts,
                                    const Strings *args, const char *default_list);
