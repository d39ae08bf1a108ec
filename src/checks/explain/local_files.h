/* Diagnoses undefined symbols from the files that a log names, if they exist on this machine. */
#pragma once

#include "checks/check.h"
#include "checks/explain/contents.h"
#include "checks/explain/links.h"
#include "resolve/binary_cache.h"

typedef struct {
    const Check *check;
    BinaryCache *cache;
    const char *log_dir; /* relative paths are tried here after the current directory */
} LocalFiles;

/* Returns proved diagnoses for those symbols of LINK that the local files still refer to. */
Diagnoses diagnose_locally(const LocalFiles *local, const Log *log, const Evidence *base,
                           const FailedLink *link);
