/* The objects and libraries that a log names, where they are on this machine. */
#pragma once

#include "checks/check.h"
#include "checks/explain/contents.h"
#include "checks/explain/links.h"
#include "resolve/binary_cache.h"

typedef struct {
    const Check *check;
    BinaryCache *cache;
    const char *log_dir; /* tried after the current folder */
} LocalFiles;

/* Proved diagnoses, of those symbols of LINK that the files here still need. */
Diagnoses diagnose_locally(const LocalFiles *local, const Log *log, const Evidence *base,
                           const FailedLink *link);
