#include "package/unpack/archive.h"

#include "package/unpack/inflate.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

enum { BLOCK_BYTES = 128 << 10, TAR_RECORD_BYTES = 512 };

struct ArchiveReader {
    Stream contents;
    Stream *source;
    struct archive *archive;
    locale_t utf8;
    bool has_source_failed;
    Error source_error;
    int64_t source_bytes;    /* the number of bytes read so far */
    int64_t last_tar_header; /* the offset of the last record that looks like a tar header */
    char block[BLOCK_BYTES];
};

static bool fail_as_damaged(const ArchiveReader *reader, Error *error)
{
    if (reader->has_source_failed)
        return fail(error, "%s", reader->source_error.text);
    const char *reason = archive_error_string(reader->archive);
    return fail(error, "is damaged or truncated: %.*s", reason ? (int)strcspn(reason, "\n") : -1,
                reason ? reason : "it cannot be unpacked");
}

static bool read_contents(Stream *stream, void *buffer, size_t size, size_t *got, Error *error)
{
    const ArchiveReader *reader = (ArchiveReader *)stream;
    const la_ssize_t count = archive_read_data(reader->archive, buffer, size);
    *got = count < 0 ? 0 : (size_t)count;
    return count >= 0 || fail_as_damaged(reader, error);
}

static void note_tar_headers(ArchiveReader *reader, size_t size)
{
    enum { MAGIC_OFFSET = 257 };
    for (size_t at = 0; at + TAR_RECORD_BYTES <= size; at += TAR_RECORD_BYTES)
        if (memcmp(reader->block + at + MAGIC_OFFSET, "ustar", strlen("ustar")) == 0)
            reader->last_tar_header = reader->source_bytes + (int64_t)at;
    reader->source_bytes += (int64_t)size;
}

static la_ssize_t read_source(struct archive *archive, void *data, const void **block)
{
    (void)archive;
    ArchiveReader *reader = data;
    size_t size = 0;
    *block = reader->block;
    reader->has_source_failed = reader->has_source_failed ||
                                !stream_fill(reader->source, reader->block, sizeof reader->block,
                                             &size, &reader->source_error);
    note_tar_headers(reader, size);
    return reader->has_source_failed ? ARCHIVE_FATAL : (la_ssize_t)size;
}

static void release(void *resource)
{
    const ArchiveReader *reader = resource;
    archive_read_free(reader->archive);
    if (reader->utf8)
        freelocale(reader->utf8);
}

static ArchiveReader *create(Arena *arena, Stream *source)
{
    ArchiveReader *reader = arena_new(arena, ArchiveReader);
    reader->contents.read = read_contents;
    reader->source = source;
    if (!(reader->archive = archive_read_new()))
        die("out of memory");
    arena_defer(arena, release, reader);
    return reader;
}

static bool start_reading(ArchiveReader *reader, Error *error)
{
    return archive_read_open(reader->archive, reader, NULL, read_source, NULL) == ARCHIVE_OK ||
           fail_as_damaged(reader, error);
}

/* The filters are listed one by one, because support_filter_all() may run external programs. */
Stream *stream_decompress(Arena *arena, Stream *source, Error *error)
{
    char magic[sizeof GZIP_MAGIC - 1];
    if (!(source = stream_peek(arena, source, magic, sizeof magic, error)))
        return NULL;
    if (memcmp(magic, GZIP_MAGIC, sizeof magic) == 0)
        return stream_inflate(arena, source, UINT64_MAX, DEFLATE_GZIP);
    ArchiveReader *reader = create(arena, source);
    archive_read_support_filter_bzip2(reader->archive);
    archive_read_support_filter_xz(reader->archive);
    archive_read_support_filter_lzma(reader->archive);
    archive_read_support_filter_lzip(reader->archive);
    archive_read_support_filter_lz4(reader->archive);
    archive_read_support_filter_zstd(reader->archive);
    archive_read_support_filter_compress(reader->archive);
    archive_read_support_format_raw(reader->archive);
    struct archive_entry *header;
    return start_reading(reader, error) &&
                   (archive_read_next_header(reader->archive, &header) == ARCHIVE_OK ||
                    fail_as_damaged(reader, error))
               ? &reader->contents
               : NULL;
}

ArchiveReader *archive_reader_open(Arena *arena, Stream *source, ArchiveKind kind, Error *error)
{
    static int (*const support[])(struct archive *) = {
        [ARCHIVE_TAR] = archive_read_support_format_tar,
        [ARCHIVE_CPIO] = archive_read_support_format_cpio,
        [ARCHIVE_AR] = archive_read_support_format_ar};
    if (!(source = stream_decompress(arena, source, error)))
        return NULL;
    ArchiveReader *reader = create(arena, source);
    reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    support[kind](reader->archive);
    return start_reading(reader, error) ? reader : NULL;
}

/*
 * Reads the source to its end, where the compressor's checksum is. It also detects two kinds of
 * damage that libarchive takes for the end of a tarball: truncation, and a zeroed header.
 */
static bool check_end(ArchiveReader *reader, Error *error)
{
    const int64_t end = archive_read_header_position(reader->archive);
    const void *block;
    while (read_source(reader->archive, reader, &block) > 0)
        continue;
    if (reader->has_source_failed)
        return fail_as_damaged(reader, error);
    if ((archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_TAR)
        return true;
    if (archive_filter_bytes(reader->archive, 0) - end < TAR_RECORD_BYTES)
        return fail(error, "is truncated: it has no end mark");
    return reader->last_tar_header <= end ||
           fail(error, "is damaged: it has members after its end mark");
}

static bool read_entry(ArchiveReader *reader, ArchiveEntry *entry, Error *error)
{
    struct archive_entry *header;
    const int status = archive_read_next_header(reader->archive, &header);
    *entry = (ArchiveEntry){0};
    if (reader->has_source_failed)
        return fail_as_damaged(reader, error);
    if (status == ARCHIVE_EOF)
        return check_end(reader, error);
    if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || !archive_entry_pathname(header))
        return fail_as_damaged(reader, error);
    *entry = (ArchiveEntry){archive_entry_pathname(header),       archive_entry_symlink(header),
                            archive_entry_hardlink(header),       archive_entry_mode(header),
                            (uint64_t)archive_entry_size(header), archive_entry_nlink(header) > 1};
    return true;
}

/* libarchive converts names to the thread's locale and drops those that it cannot, so use UTF-8. */
bool archive_reader_next(ArchiveReader *reader, ArchiveEntry *entry, Error *error)
{
    const locale_t usual = uselocale(reader->utf8);
    const bool is_read = read_entry(reader, entry, error);
    uselocale(usual);
    return is_read;
}

Stream *archive_reader_contents(ArchiveReader *reader)
{
    return &reader->contents;
}
