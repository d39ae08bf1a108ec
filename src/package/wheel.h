/* Reads the metadata of a wheel. Each reader adds to DISTRIBUTION, and allocates in ARENA. */
#pragma once

#include "package/distribution.h"

/* Parses a file name of the form NAME-VERSION[-BUILD]-PYTHON-ABI-PLATFORM.whl. */
void wheel_read_name(Arena *arena, const char *file, Distribution *distribution);
void wheel_read_metadata(Arena *arena, const char *text, Distribution *distribution);

typedef struct {
    const char *path;
    const char *hash; /* "sha256=...", or empty */
} RecordRow;

typedef VEC(RecordRow) RecordRows;

/* Parses the TEXT of a RECORD file, which is CSV. */
RecordRows wheel_read_record(Arena *arena, const char *text);
