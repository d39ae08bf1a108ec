/* All that is kept of a log, however long it is. */
#pragma once

#include "checks/explain/contents.h"

#include <stdio.h>

/* False if STREAM cannot be read, or is not text. ENCODING is as text_stream_open() takes it. */
bool log_read(Arena *arena, FILE *stream, const char *encoding, Log *log, Error *error);
