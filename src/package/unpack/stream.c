#include "package/unpack/stream.h"

#include <errno.h>
#include <unistd.h>

bool stream_fill(Stream *stream, void *buffer, size_t size, size_t *filled, Error *error)
{
    size_t got = 1;
    for (*filled = 0; *filled < size && got; *filled += got)
        if (!stream->read(stream, (char *)buffer + *filled, size - *filled, &got, error))
            return false;
    return true;
}

typedef struct {
    Stream stream;
    FILE *file;
} StdioStream;

static bool read_stdio(Stream *stream, void *buffer, size_t size, size_t *got, Error *error)
{
    FILE *file = ((StdioStream *)stream)->file;
    *got = fread(buffer, 1, size, file);
    return !ferror(file) || fail(error, "%s", strerror(errno));
}

Stream *stream_of_stdio(Arena *arena, FILE *file)
{
    StdioStream *self = arena_new(arena, StdioStream);
    *self = (StdioStream){{read_stdio}, file};
    return &self->stream;
}

typedef struct {
    Stream stream;
    int fd;
    uint64_t offset, left;
} RangeStream;

static bool read_range(Stream *stream, void *buffer, size_t size, size_t *got, Error *error)
{
    RangeStream *self = (RangeStream *)stream;
    size = size < self->left ? size : (size_t)self->left;
    const ssize_t count = size ? pread(self->fd, buffer, size, (off_t)self->offset) : 0;
    if (count < 0)
        return fail(error, "%s", strerror(errno));
    *got = (size_t)count;
    self->offset += *got;
    self->left -= *got;
    return *got || !self->left || fail(error, "is truncated");
}

Stream *stream_of_range(Arena *arena, int fd, uint64_t offset, uint64_t size)
{
    RangeStream *self = arena_new(arena, RangeStream);
    *self = (RangeStream){{read_range}, fd, offset, size};
    return &self->stream;
}

typedef struct {
    Stream stream;
    Stream *source;
    const char *start;
    size_t left; /* the bytes of START that have not been returned yet */
} PeekedStream;

static bool read_peeked(Stream *stream, void *buffer, size_t size, size_t *got, Error *error)
{
    PeekedStream *self = (PeekedStream *)stream;
    if (!self->left)
        return self->source->read(self->source, buffer, size, got, error);
    *got = size < self->left ? size : self->left;
    memcpy(buffer, self->start, *got);
    self->start += *got;
    self->left -= *got;
    return true;
}

Stream *stream_peek(Arena *arena, Stream *source, void *start, size_t size, Error *error)
{
    PeekedStream *self = arena_new(arena, PeekedStream);
    char *copy = arena_array(arena, char, size);
    *self = (PeekedStream){{read_peeked}, source, copy, 0};
    if (!stream_fill(source, copy, size, &self->left, error))
        return NULL;
    memcpy(start, copy, size);
    return &self->stream;
}
