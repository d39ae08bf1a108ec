/* A named release of some software, as its own metadata describes it: packed, or installed. */
#pragma once

#include "base/file.h"
#include "package/format.h"

typedef struct {
    const char *name;  /* as from distribution_key(); an rpm's may be a soname */
    const char *spec;  /* with its versions, as the installer takes it: "torch==2.4" */
    const char *extra; /* of a wheel, the one that asks for it; or NULL */
    bool is_optional;  /* an extra's, a conda constraint, recommended or suggested */
} Requirement;

typedef struct {
    PackageFormat format;
    const char *name, *version; /* the version may be NULL */
    const char *architecture;   /* in the format's own words; NULL if any will do */
    unsigned python;            /* 312 if it is for CPython 3.12 alone; else 0 */
    unsigned manylinux;         /* 217 if a tag promises glibc 2.17; the lowest, or 0 */
    VEC(Requirement) requirements;
    const char *install_script; /* what a deb or an rpm runs once it is unpacked; or NULL */
    bool is_installed;          /* in an environment, and so not the user's to rebuild */
} Distribution;

/* NAME in lower case, with one dash for each run of dashes, dots and underscores. */
const char *distribution_key(Arena *arena, const char *name);
/* "torch 2.4.1" */
const char *distribution_title(Arena *arena, const Distribution *distribution);

/* Each of these adds to DISTRIBUTION what it finds. Its strings are copied into the arena. */

/* NAME-VERSION[-BUILD]-PYTHON-ABI-PLATFORM.whl */
void distribution_read_wheel_name(Arena *arena, const char *file, Distribution *distribution);
/* A wheel's METADATA. */
void distribution_read_wheel(Arena *arena, const char *text, Distribution *distribution);
/* A wheel's RECORD, which is CSV. The hash is as "sha256=...", or empty. */
typedef struct {
    const char *path, *hash;
} RecordRow;

typedef VEC(RecordRow) RecordRows;

RecordRows record_rows(Arena *arena, const char *text);
/* A deb's control file. */
void distribution_read_deb(Arena *arena, const char *text, Distribution *distribution);
/* info/index.json, or a record in conda-meta. The latter adds the paths that it lists to FILES. */
bool distribution_read_conda(Arena *arena, const char *text, Distribution *distribution,
                             Strings *files, Error *error);
