/* The metadata of a wheel. Each reader adds to DISTRIBUTION, with its strings in the arena. */
#pragma once

#include "package/distribution.h"

/* NAME-VERSION[-BUILD]-PYTHON-ABI-PLATFORM.whl */
void wheel_read_name(Arena *arena, const char *file, Distribution *distribution);
void wheel_read_metadata(Arena *arena, const char *text, Distribution *distribution);

typedef struct {
    const char *path;
    const char *hash; /* "sha256=...", or empty */
} RecordRow;

typedef VEC(RecordRow) RecordRows;

/* TEXT is a RECORD, which is CSV. */
RecordRows wheel_read_record(Arena *arena, const char *text);
