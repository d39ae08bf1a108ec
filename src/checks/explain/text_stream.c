#include "checks/explain/text_stream.h"

#include <errno.h>
#include <iconv.h>

enum { BLOCK_SIZE = 64 << 10, SAMPLE_SIZE = 4096, LONGEST_CHARACTER = 4 };

struct TextStream {
    FILE *file;
    iconv_t decoder;
    size_t unit; /* of UTF-16 or UTF-32, in bytes; 0 if there is no decoder */
    size_t offset;
    size_t ascii_run;
    bool is_mixed;
    char *next; /* what is left of the block */
    size_t left;
    char block[BLOCK_SIZE];
};

typedef struct {
    const char *bytes;
    size_t length;
    const char *meaning;
} Magic;

#define MAGIC(bytes, meaning)                                                                      \
    {                                                                                              \
        bytes, sizeof(bytes) - 1, meaning                                                          \
    }

/* clang-format off */
static const Magic other_formats[] = {
    MAGIC("\x1f\x8b", "is compressed; pipe it through zcat"),
    MAGIC("\x1f\x9d", "is compressed; pipe it through zcat"),
    MAGIC("\xfd" "7zXZ", "is compressed; pipe it through xzcat"),
    MAGIC("]\0\0", "is compressed; pipe it through lzcat"),
    MAGIC("\x28\xb5\x2f\xfd", "is compressed; pipe it through zstdcat"),
    MAGIC("\x04\x22\x4d\x18", "is compressed; pipe it through lz4cat"),
    MAGIC("\x02\x21\x4c\x18", "is compressed; pipe it through lz4cat"),
    MAGIC("LZIP\1", "is compressed; pipe it through lzip -dc"),
    MAGIC("\x89LZO", "is compressed; pipe it through lzop -dc"),
    MAGIC("PK\3\4", "is a zip archive; pipe it through unzip -p"),
    MAGIC("7z\xbc\xaf", "is a 7-Zip archive; unpack it"),
    MAGIC("Rar!\x1a", "is a RAR archive; unpack it"),
    MAGIC("\177ELF", "is a binary, not a log; cuda-probe audit reads those"),
    MAGIC("!<arch>\n", "is an archive, not a log"),
    MAGIC("\x89PNG", "is an image, not a log"),
    MAGIC("\xff\xd8\xff", "is an image, not a log"),
    MAGIC("%PDF-", "is a PDF file, not a log"),
};

static const Magic byte_order_marks[] = {
    MAGIC("\xff\xfe\0\0", "UTF-32LE"), MAGIC("\0\0\xfe\xff", "UTF-32BE"),
    MAGIC("\xff\xfe", "UTF-16LE"), MAGIC("\xfe\xff", "UTF-16BE"),
};
/* clang-format on */

static const char *meaning_of(const TextStream *stream, const Magic *table, size_t count)
{
    for (const Magic *magic = table; magic < table + count; magic++)
        if (stream->left >= magic->length &&
            memcmp(stream->block, magic->bytes, magic->length) == 0)
            return magic->meaning;
    return NULL;
}

static size_t sample_size(const TextStream *stream)
{
    return stream->left < SAMPLE_SIZE ? stream->left : SAMPLE_SIZE;
}

/* The tail of a UTF-16 file has no mark, but each ASCII character has its NUL on the same side. */
static const char *wide_encoding(const TextStream *stream)
{
    const char *marked = meaning_of(stream, byte_order_marks, COUNT_OF(byte_order_marks));
    size_t nuls[2] = {0};
    for (size_t i = 0; i < sample_size(stream); i++)
        nuls[i % 2] += !stream->block[i];
    const size_t side = nuls[1] > nuls[0];
    if (marked || nuls[side] <= sample_size(stream) / 8 || nuls[side] < 8 * nuls[!side])
        return marked;
    return side ? "UTF-16LE" : "UTF-16BE";
}

/* A twelfth of random bytes are control characters that no terminal uses. */
static bool looks_binary(const TextStream *stream)
{
    size_t controls = 0, others = 0;
    for (size_t i = 0; i < sample_size(stream); i++) {
        const unsigned char byte = (unsigned char)stream->block[i];
        controls += byte && byte < ' ' && (byte < '\a' || byte > '\017') && byte != '\033';
        others += byte != 0;
    }
    return controls > 1 && controls > others / 40;
}

static const char *other_format(const TextStream *stream)
{
    if (str_starts(stream->block, "BZh") && str_starts(stream->block + strlen("BZh9"), "1AY&SY"))
        return "is compressed; pipe it through bzcat";
    return meaning_of(stream, other_formats, COUNT_OF(other_formats));
}

static bool refill(TextStream *stream, Error *error)
{
    memmove(stream->block, stream->next, stream->left);
    const size_t got =
        fread(stream->block + stream->left, 1, BLOCK_SIZE - stream->left, stream->file);
    stream->next = stream->block;
    stream->left += got;
    stream->offset += got;
    return !ferror(stream->file) || fail(error, "%s", strerror(errno));
}

static void close_decoder(void *decoder)
{
    iconv_close(decoder);
}

TextStream *text_stream_open(Arena *arena, FILE *file, Error *error)
{
    TextStream *stream = arena_new(arena, TextStream);
    stream->file = file;
    stream->next = stream->block;
    if (!refill(stream, error))
        return NULL;
    const char *format = other_format(stream), *encoding = wide_encoding(stream);
    if (format || (!encoding && looks_binary(stream))) {
        error_set(error, "%s", format ? format : "is compressed or binary data, not a log");
        return NULL;
    }
    if (!encoding)
        return stream;
    stream->unit = str_starts(encoding, "UTF-32") ? 4 : 2;
    stream->decoder = iconv_open("UTF-8", encoding);
    if (stream->decoder == (iconv_t)-1) { /* NOLINT(performance-no-int-to-ptr): iconv's own */
        error_set(error, "is %s, which this system's iconv cannot read", encoding);
        return NULL;
    }
    arena_defer(arena, close_decoder, stream->decoder);
    return stream;
}

/* 8-bit text that was appended to UTF-16 would pass for Chinese. */
static void watch_for_ascii(TextStream *stream, const char *start, const char *end)
{
    enum { LONGEST_RUN_BY_CHANCE = 48 };
    for (const char *at = start; at < end; at++) {
        const bool is_printable = *at >= ' ' && *at <= '~';
        stream->ascii_run =
            is_printable ? stream->ascii_run + (*at != '0') : 0; /* kana are 0x30NN */
        stream->is_mixed |= stream->ascii_run > LONGEST_RUN_BY_CHANCE;
    }
}

/* Moves what it can of the block to *OUT. */
static void decode(TextStream *stream, char **out, size_t *room)
{
    const char *start = stream->next;
    const bool has_failed =
        iconv(stream->decoder, &stream->next, &stream->left, out, room) == (size_t)-1;
    const bool is_cut = has_failed && errno == EINVAL && feof(stream->file);
    if (is_cut || (has_failed && errno == EILSEQ)) {
        const size_t skipped = is_cut ? stream->left : stream->unit;
        stream->is_mixed |= !is_cut;
        stream->next += skipped;
        stream->left -= skipped;
    }
    watch_for_ascii(stream, start, stream->next);
}

static void copy(TextStream *stream, char **out, size_t *room)
{
    const size_t length = stream->left < *room ? stream->left : *room;
    *out = mempcpy(*out, stream->next, length);
    *room -= length;
    stream->next += length;
    stream->left -= length;
}

/* Terminals and crashed file systems leave NULs in logs. */
static size_t drop_nuls(char *bytes, size_t size)
{
    char *kept = memchr(bytes, '\0', size);
    if (!kept)
        return size;
    for (const char *next = kept; next < bytes + size; next++) {
        *kept = *next;
        kept += *next != '\0';
    }
    return (size_t)(kept - bytes);
}

bool text_stream_read(TextStream *stream, char *text, size_t room, size_t *size, Error *error)
{
    char *out = text;
    while (room >= LONGEST_CHARACTER && !text_stream_is_over(stream)) {
        if (stream->left < LONGEST_CHARACTER && !feof(stream->file) && !refill(stream, error))
            return false;
        (stream->unit ? decode : copy)(stream, &out, &room);
    }
    *size = drop_nuls(text, (size_t)(out - text));
    return true;
}

bool text_stream_is_over(const TextStream *stream)
{
    return !stream->left && feof(stream->file);
}

size_t text_stream_offset(const TextStream *stream)
{
    return stream->offset;
}

bool text_stream_is_mixed(const TextStream *stream)
{
    return stream->is_mixed;
}
