/* The decoder is ISA-L if the program is built with it, and zlib otherwise. */
#include "package/unpack/inflate.h"

#include "config.h"

typedef enum { DECODE_MORE, DECODE_END, DECODE_FAILED } DecodeStatus;

#ifdef HAVE_ISAL

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

typedef struct inflate_state Decoder;

static void decoder_open(Arena *arena, Decoder *decoder, DeflateFraming framing)
{
    (void)arena;
    isal_inflate_init(decoder);
    decoder->crc_flag = framing == DEFLATE_GZIP ? ISAL_GZIP : ISAL_DEFLATE;
}

static void decoder_restart(Decoder *decoder)
{
    isal_inflate_reset(decoder);
}

static DecodeStatus decoder_run(Decoder *decoder)
{
    if (isal_inflate(decoder) != ISAL_DECOMP_OK)
        return DECODE_FAILED;
    return decoder->block_state == ISAL_BLOCK_FINISH ? DECODE_END : DECODE_MORE;
}

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size)
{
    return crc32_gzip_refl(crc, bytes, size);
}

#else

#include <zlib.h>

typedef z_stream Decoder;

static void decoder_close(void *decoder)
{
    inflateEnd(decoder);
}

static void decoder_open(Arena *arena, Decoder *decoder, DeflateFraming framing)
{
    enum { WITH_GZIP_HEADER = 16 };
    if (inflateInit2(decoder,
                     framing == DEFLATE_GZIP ? MAX_WBITS + WITH_GZIP_HEADER : -MAX_WBITS) != Z_OK)
        die("out of memory");
    arena_defer(arena, decoder_close, decoder);
}

static void decoder_restart(Decoder *decoder)
{
    inflateReset(decoder);
}

static DecodeStatus decoder_run(Decoder *decoder)
{
    const int status = inflate(decoder, Z_NO_FLUSH);
    return status == Z_STREAM_END                    ? DECODE_END
           : status == Z_OK || status == Z_BUF_ERROR ? DECODE_MORE
                                                     : DECODE_FAILED;
}

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(crc, bytes, size);
}

#endif

enum { INPUT_BYTES = 256 << 10 };

/* Both decoders call their buffers next_in, avail_in, next_out and avail_out. */
typedef struct {
    Stream stream;
    Stream *source;
    DeflateFraming framing;
    unsigned char *input;
    size_t input_size;
    bool has_ended;
    Decoder decoder;
} InflateStream;

static bool refill(InflateStream *self, Error *error)
{
    Decoder *decoder = &self->decoder;
    const size_t kept = decoder->avail_in;
    size_t got;
    if (kept)
        memmove(self->input, decoder->next_in, kept);
    if (!stream_fill(self->source, self->input + kept, self->input_size - kept, &got, error))
        return false;
    decoder->next_in = self->input;
    decoder->avail_in = (uint32_t)(kept + got);
    return true;
}

/* A gzip file may be several gzip streams concatenated. Like gzip, we ignore trailing garbage. */
static bool start_next_member(InflateStream *self, Error *error)
{
    Decoder *decoder = &self->decoder;
    if (self->framing == DEFLATE_GZIP && decoder->avail_in < self->input_size / 2 &&
        !refill(self, error))
        return false;
    self->has_ended = self->framing == DEFLATE_RAW || decoder->avail_in < strlen(GZIP_MAGIC) ||
                      memcmp(decoder->next_in, GZIP_MAGIC, strlen(GZIP_MAGIC)) != 0;
    if (!self->has_ended)
        decoder_restart(decoder);
    return true;
}

static bool read_inflated(Stream *stream, void *buffer, size_t size, size_t *got, Error *error)
{
    InflateStream *self = (InflateStream *)stream;
    Decoder *decoder = &self->decoder;
    const uint32_t room = size < INT32_MAX ? (uint32_t)size : INT32_MAX;
    for (*got = 0; !*got && !self->has_ended;) {
        if (!decoder->avail_in && !refill(self, error))
            return false;
        const uint32_t offered = decoder->avail_in;
        decoder->next_out = buffer;
        decoder->avail_out = room;
        const DecodeStatus status = decoder_run(decoder);
        *got = room - decoder->avail_out;
        if (status == DECODE_FAILED)
            return fail(error, "is damaged: its compressed data is not valid, or has a wrong CRC");
        if (status == DECODE_MORE && !*got && decoder->avail_in == offered)
            return fail(error, "is truncated: its compressed data has no end");
        if (status == DECODE_END && !start_next_member(self, error))
            return false;
    }
    return true;
}

Stream *stream_inflate(Arena *arena, Stream *source, uint64_t size, DeflateFraming framing)
{
    InflateStream *self = arena_new(arena, InflateStream);
    self->stream.read = read_inflated;
    self->source = source;
    self->framing = framing;
    self->input_size = size < INPUT_BYTES ? (size_t)size + 1 : INPUT_BYTES;
    self->input = arena_array(arena, unsigned char, self->input_size);
    decoder_open(arena, &self->decoder, framing);
    return &self->stream;
}
