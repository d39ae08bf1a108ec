/* Reads a log in one pass. */
#pragma once

#include "checks/explain/contents.h"

#include <stdio.h>

/* Returns false if STREAM cannot be read or is not text. ENCODING is as for text_stream_open(). */
bool log_read(Arena *arena, FILE *stream, const char *encoding, Log *log, Error *error);
