/* The projects whose configure flags we know: which optional parts they have, and how to omit one.
 */
#pragma once

#include "base/str.h"

typedef struct KnownProject KnownProject;

/* Open MPI, PMIx, PRRTE, and any other tree with --enable-mca-no-build. */
const KnownProject *project_mca(void);
bool known_project_is_mca(const KnownProject *project);
/* The known project of this name, as AC_INIT gives it, or NULL. */
const KnownProject *known_project_named(const char *package);
/* The one that a folder of PATH is named after, as ucx-1.18 is, or NULL. *WITHIN is the rest. */
const KnownProject *known_project_in_path(Arena *arena, const char *path, const char **within);

/* The optional part that PATH, relative to the top of the tree, belongs to; or NULL. */
const char *known_project_part_of(Arena *arena, const KnownProject *project, const char *path);

/* What options call PART: "efa" for prov-efa, "ucx" for pml-ucx. PROJECT may be NULL. */
const char *known_project_feature(const KnownProject *project, const char *part);

/* What the tree at TOP builds unless its list of parts is set, if that is not simply all; or NULL.
 */
const char *known_project_default_list(Arena *arena, const KnownProject *project, const char *top);

/* The flags that leave PARTS out of a project that is not MCA-based, given the user's own ARGS. */
Strings known_project_flags_without(Arena *arena, const KnownProject *project, const Strings *parts,
                                    const Strings *args, const char *default_list);
