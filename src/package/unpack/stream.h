/* Sequential byte streams, which let decompressors and archive readers be stacked. */
#pragma once

#include "base/str.h"

#include <stdint.h>
#include <stdio.h>

/*
 * The first member of each stream type. A stream lives as long as its arena; it is not thread-safe.
 */
typedef struct Stream Stream;
struct Stream {
    /* Reads at least one byte, unless the stream is at its end. */
    bool (*read)(Stream *stream, void *buffer, size_t size, size_t *got, Error *error);
};

/* Reads SIZE bytes. Sets *FILLED to less than SIZE only at the end of the stream. */
bool stream_fill(Stream *stream, void *buffer, size_t size, size_t *filled, Error *error);

Stream *stream_of_stdio(Arena *arena, FILE *file);
/* Returns a stream of SIZE bytes of FD from OFFSET. It uses pread(), so threads can share FD. */
Stream *stream_of_range(Arena *arena, int fd, uint64_t offset, uint64_t size);
/* Reads SIZE bytes into START, and returns a stream of all of SOURCE, or NULL on failure. */
Stream *stream_peek(Arena *arena, Stream *source, void *start, size_t size, Error *error);
