/* The bytes of a log, decompressed, in UTF-8, and without NULs. */
#pragma once

#include "base/str.h"

#include <stdio.h>

typedef struct TextStream TextStream;

/*
 * ENCODING is a name for iconv; without one the log is UTF-8, or what its byte-order mark says.
 * NULL if FILE cannot be read, or does not start as text does. ERROR then says what it is.
 */
TextStream *text_stream_open(Arena *arena, FILE *file, const char *encoding, Error *error);

/* Fills TEXT, to within a character of ROOM or to the end, and sets *SIZE. */
bool text_stream_read(TextStream *stream, char *text, size_t room, size_t *size, Error *error);
bool text_stream_is_over(const TextStream *stream);

/* How many bytes it has read, after decompression. */
size_t text_stream_offset(const TextStream *stream);
/* Whether it has left out NULs, or bytes that its encoding does not have. */
bool text_stream_has_skipped(const TextStream *stream);
