/* Decompresses deflate data for zip and gzip. libarchive is not used, as it ignores gzip's CRC. */
#pragma once

#include "package/unpack/stream.h"

#define GZIP_MAGIC "\x1f\x8b\x08"

typedef enum { DEFLATE_RAW, DEFLATE_GZIP } DeflateFraming;

/* SIZE is an upper bound on the size of SOURCE. It only limits the size of the input buffer. */
Stream *stream_inflate(Arena *arena, Stream *source, uint64_t size, DeflateFraming framing);

/* Updates the CRC-32 of zip and gzip, whose initial value is 0. */
uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size);
