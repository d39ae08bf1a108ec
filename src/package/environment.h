/* Which distribution an installed file belongs to, by the records that pip and conda keep. */
#pragma once

#include "base/map.h"
#include "package/distribution.h"

/* A folder's records are read when a file below it is first asked about. Only ARENA need be set. */
typedef struct {
    Arena *arena;
    Map folders; /* from each one that was looked at, to whether it has pip's records */
    Map owners;  /* from the path of a file that may be a binary, to its Distribution */
} Environments;

/* PATH is absolute. NULL if no record has it, or if pip built it from a folder of the user's. */
const Distribution *environment_owner(Environments *environments, const char *path);

/* The nearest folder above PATH that pip has installed into, whatever its name; or NULL. */
const char *environment_site(Environments *environments, const char *path);
