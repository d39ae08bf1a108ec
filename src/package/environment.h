/* Finds the distribution that an installed file belongs to, from the records of pip and conda. */
#pragma once

#include "base/map.h"
#include "package/distribution.h"

/* Only ARENA needs to be set. A directory's records are read on the first query below it. */
typedef struct {
    Arena *arena;
    Map folders; /* from each directory visited to a bool: whether it has pip records */
    Map owners;  /* from the path of a file that may be a binary, to its Distribution */
} Environments;

/*
 * Returns the owner of the absolute PATH. Returns NULL if no record lists the file, or if it was
 * installed from a local source directory or by the system's package manager.
 */
const Distribution *environment_owner(Environments *environments, const char *path);

/* Returns the nearest directory above PATH that pip has installed into, or NULL. */
const char *environment_site(Environments *environments, const char *path);
