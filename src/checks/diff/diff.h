/* cuda-probe diff: reports what an upgrade removes, and which files it breaks. */
#pragma once

#include "checks/check.h"

typedef struct {
    const char *old_path, *new_path;
    Strings users;   /* files and directories that use the old release */
    bool wants_json; /* the lists in the JSON are long, so they are built only on request */
} DiffOptions;

/* Returns false if a path in OPTIONS cannot be read. */
bool diff_run(const Check *check, const DiffOptions *options, Error *error);
