/* The bytes of a log, with UTF-16 and UTF-32 turned into UTF-8, and without NULs. */
#pragma once

#include "base/str.h"

#include <stdio.h>

typedef struct TextStream TextStream;

/* NULL if FILE cannot be read, or does not start as text does. ERROR then says what it is. */
TextStream *text_stream_open(Arena *arena, FILE *file, Error *error);

/* Fills TEXT, to within a character of ROOM or to the end, and sets *SIZE. */
bool text_stream_read(TextStream *stream, char *text, size_t room, size_t *size, Error *error);
bool text_stream_is_over(const TextStream *stream);

/* How many bytes it has taken from the file. */
size_t text_stream_offset(const TextStream *stream);
/* Whether it met a part that is not in the encoding of its start. */
bool text_stream_is_mixed(const TextStream *stream);
