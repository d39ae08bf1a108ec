/* Deflate, the compression of zip and gzip. libarchive would not check the CRC of a gzip file. */
#pragma once

#include "package/unpack/stream.h"

#define GZIP_MAGIC "\x1f\x8b\x08"

typedef enum { DEFLATE_RAW, DEFLATE_GZIP } DeflateFraming;

/* SIZE is how many bytes SOURCE has, or more; it only keeps the buffer of a small one small. */
Stream *stream_inflate(Arena *arena, Stream *source, uint64_t size, DeflateFraming framing);

/* Continues the CRC-32 of zip and gzip, which starts from 0. */
uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size);
