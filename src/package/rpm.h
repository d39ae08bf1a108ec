/* The headers of an rpm. */
#pragma once

#include "base/file.h"
#include "package/distribution.h"

#include <stdint.h>

typedef struct {
    const char *part;      /* "header", "payload", or both */
    const char *algorithm; /* "sha256" */
    const char *digest;    /* in hexadecimal */
    uint64_t start, end;   /* in the file */
} RpmDigest;

typedef struct {
    uint64_t payload; /* where it starts */
    VEC(RpmDigest) digests;
} RpmLayout;

bool rpm_read(Arena *arena, Bytes rpm, Distribution *distribution, RpmLayout *layout, Error *error);
/* An rpm provides each of its files, which others may require by its path. */
void rpm_add_file(Arena *arena, const char *path, Distribution *distribution);
