/* Bytes that are read from start to end. Decompressors and archives are stacked on each other. */
#pragma once

#include "base/str.h"

#include <stdint.h>
#include <stdio.h>

/* The first member of each kind of stream. One lasts as long as its arena, and has one thread. */
typedef struct Stream Stream;
struct Stream {
    /* Gives at least one byte, unless it is at its end. */
    bool (*read)(Stream *stream, void *buffer, size_t size, size_t *got, Error *error);
};

/* *FILLED falls short of SIZE only at the end. */
bool stream_fill(Stream *stream, void *buffer, size_t size, size_t *filled, Error *error);

Stream *stream_of_stdio(Arena *arena, FILE *file);
/* SIZE bytes of FD from OFFSET on. Several threads may read one file so. */
Stream *stream_of_range(Arena *arena, int fd, uint64_t offset, uint64_t size);
/* Fills START from SOURCE, and returns a stream that gives those bytes again; NULL on failure. */
Stream *stream_peek(Arena *arena, Stream *source, void *start, size_t size, Error *error);
