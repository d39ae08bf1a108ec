/* The bytes of a log, decompressed, in UTF-8, and without NULs. */
#pragma once

#include "base/str.h"

#include <stdio.h>

typedef struct TextStream TextStream;

/*
 * ENCODING is a name for iconv. If it is NULL, the log is in UTF-8 or in the encoding of its
 * byte-order mark. Returns NULL if FILE cannot be read or does not start like text, and ERROR then
 * says what it is.
 */
TextStream *text_stream_open(Arena *arena, FILE *file, const char *encoding, Error *error);

/* Fills TEXT until less than a character of ROOM is left or the log ends, and sets *SIZE. */
bool text_stream_read(TextStream *stream, char *text, size_t room, size_t *size, Error *error);
bool text_stream_is_over(const TextStream *stream);

/* Returns the number of bytes read so far, after decompression. */
size_t text_stream_offset(const TextStream *stream);
/* Whether NULs, or bytes that are invalid in the encoding, have been dropped. */
bool text_stream_has_skipped(const TextStream *stream);
