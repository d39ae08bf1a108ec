/* Reads the headers of an rpm file. */
#pragma once

#include "base/file.h"
#include "package/distribution.h"

#include <stdint.h>

typedef struct {
    const char *part;      /* "header", "payload", or both */
    const char *algorithm; /* "sha256" */
    const char *digest;    /* in hexadecimal */
    uint64_t start, end;   /* the range of the file that the digest covers */
} RpmDigest;

typedef struct {
    uint64_t payload; /* the payload's offset in the file */
    VEC(RpmDigest) digests;
} RpmLayout;

bool rpm_read(Arena *arena, Bytes rpm, Distribution *distribution, RpmLayout *layout, Error *error);
/* Records that the rpm provides PATH, since other rpms can require a file by its path. */
void rpm_add_file(Arena *arena, const char *path, Distribution *distribution);
