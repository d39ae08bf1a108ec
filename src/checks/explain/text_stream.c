/* Reads a log block by block through a decompressor and, if necessary, iconv. */
#include "checks/explain/text_stream.h"

#include "package/unpack/archive.h"

#include <errno.h>
#include <iconv.h>

enum { BLOCK_SIZE = 64 << 10, SAMPLE_SIZE = 4096, MAX_CHARACTER_LENGTH = 16 };

struct TextStream {
    Stream *reader;  /* NULL once all has been read */
    iconv_t decoder; /* NULL if the bytes need no conversion */
    size_t offset;
    bool has_skipped;
    char *next; /* the unread part of the block */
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

/*
 * Whether the first block has too many control characters that no terminal uses. A twelfth of
 * random bytes are such characters.
 */
static bool looks_binary(const TextStream *stream)
{
    size_t controls = 0, others = 0;
    for (size_t i = 0; i < stream->left && i < SAMPLE_SIZE; i++) {
        const unsigned char byte = (unsigned char)stream->block[i];
        controls += byte && byte < ' ' && (byte < '\a' || byte > '\017') && byte != '\033';
        others += byte != 0;
    }
    return controls > 1 && controls > others / 40;
}

static bool refill(TextStream *stream, Error *error)
{
    const size_t room = BLOCK_SIZE - stream->left;
    size_t got;
    memmove(stream->block, stream->next, stream->left);
    if (!stream_fill(stream->reader, stream->block + stream->left, room, &got, error))
        return false;
    stream->next = stream->block;
    stream->left += got;
    stream->offset += got;
    stream->reader = got < room ? NULL : stream->reader;
    return true;
}

static void close_decoder(void *decoder)
{
    iconv_close(decoder);
}

static bool choose_decoder(Arena *arena, TextStream *stream, const char *encoding, Error *error)
{
    const char *format = meaning_of(stream, other_formats, COUNT_OF(other_formats));
    if (format)
        return fail(error, "%s", format);
    if (!encoding)
        encoding = meaning_of(stream, byte_order_marks, COUNT_OF(byte_order_marks));
    if (!encoding)
        return !looks_binary(stream) ||
               fail(error, "is binary data, not a log; if it is text, name its encoding with "
                           "--encoding, such as UTF-16LE");
    stream->decoder = iconv_open("UTF-8", encoding);
    if (stream->decoder == (iconv_t)-1) /* NOLINT(performance-no-int-to-ptr): iconv's own */
        return fail(error, "cannot be read as %s: iconv -l lists the names for --encoding",
                    encoding);
    arena_defer(arena, close_decoder, stream->decoder);
    return true;
}

TextStream *text_stream_open(Arena *arena, FILE *file, const char *encoding, Error *error)
{
    TextStream *stream = arena_new(arena, TextStream);
    stream->next = stream->block;
    const int first = getc(file);
    if (first == EOF)
        return !ferror(file) || fail(error, "%s", strerror(errno)) ? stream : NULL;
    ungetc(first, file);
    stream->reader = stream_decompress(arena, stream_of_stdio(arena, file), error);
    return stream->reader && refill(stream, error) && choose_decoder(arena, stream, encoding, error)
               ? stream
               : NULL;
}

/* Converts as much of the block as possible to *OUT, skipping an invalid byte. */
static void decode(TextStream *stream, char **out, size_t *room)
{
    if (iconv(stream->decoder, &stream->next, &stream->left, out, room) != (size_t)-1 ||
        errno == E2BIG ||
        (errno == EINVAL && stream->reader && stream->left < MAX_CHARACTER_LENGTH))
        return;
    stream->has_skipped = true;
    stream->next++;
    stream->left--;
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
    while (room >= MAX_CHARACTER_LENGTH && !text_stream_is_over(stream)) {
        if (stream->left < MAX_CHARACTER_LENGTH && stream->reader && !refill(stream, error))
            return false;
        (stream->decoder ? decode : copy)(stream, &out, &room);
    }
    *size = drop_nuls(text, (size_t)(out - text));
    stream->has_skipped |= *size != (size_t)(out - text);
    return true;
}

bool text_stream_is_over(const TextStream *stream)
{
    return !stream->left && !stream->reader;
}

size_t text_stream_offset(const TextStream *stream)
{
    return stream->offset;
}

bool text_stream_has_skipped(const TextStream *stream)
{
    return stream->has_skipped;
}
