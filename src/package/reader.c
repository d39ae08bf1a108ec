#include "package/reader.h"

#include "config.h"

#include <errno.h>

#ifdef HAVE_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

enum { BLOCK_BYTES = 64 << 10, TAR_RECORD_BYTES = 512 };

struct PackageReader {
    struct archive *archive;
    locale_t utf8;
    PackageReader *outer;
    FILE *stream;
    char block[BLOCK_BYTES]; /* of the outer one's member, or of the stream */
};

static void release(void *resource)
{
    const PackageReader *reader = resource;
    archive_read_free(reader->archive);
    if (reader->utf8)
        freelocale(reader->utf8);
}

static bool fail_as_damaged(const PackageReader *reader, Error *error)
{
    if (reader->stream && ferror(reader->stream))
        return fail(error, "%s", strerror(errno));
    const char *reason = archive_error_string(reader->archive);
    return fail(error, "is damaged or cut short: %.*s", reason ? (int)strcspn(reason, "\n") : -1,
                reason ? reason : "it cannot be unpacked");
}

/* Not support_filter_all(): for some formats, that runs other programs. */
static PackageReader *create(Arena *arena)
{
    PackageReader *reader = arena_new(arena, PackageReader);
    if (!(reader->archive = archive_read_new()))
        die("out of memory");
    reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    arena_defer(arena, release, reader);
    archive_read_support_filter_gzip(reader->archive);
    archive_read_support_filter_bzip2(reader->archive);
    archive_read_support_filter_xz(reader->archive);
    archive_read_support_filter_lzma(reader->archive);
    archive_read_support_filter_lzip(reader->archive);
    archive_read_support_filter_lz4(reader->archive);
    archive_read_support_filter_zstd(reader->archive);
    archive_read_support_filter_compress(reader->archive);
    return reader;
}

/* A zip file is read by its index, as installers do: one that has lost its end is then refused. */
PackageReader *package_reader_open(Arena *arena, const char *path, Error *error)
{
    PackageReader *reader = create(arena);
    archive_read_support_filter_rpm(reader->archive);
    archive_read_support_format_tar(reader->archive);
    archive_read_support_format_cpio(reader->archive);
    archive_read_support_format_ar(reader->archive);
    archive_read_support_format_zip_seekable(reader->archive);
    return archive_read_open_filename(reader->archive, path, BLOCK_BYTES) == ARCHIVE_OK ||
                   fail_as_damaged(reader, error)
               ? reader
               : NULL;
}

static la_ssize_t read_outer(struct archive *archive, void *data, const void **block)
{
    PackageReader *reader = data;
    struct archive *outer = reader->outer->archive;
    const la_ssize_t size = archive_read_data(outer, reader->block, sizeof reader->block);
    *block = reader->block;
    if (size < 0)
        archive_copy_error(archive, outer);
    return size < 0 ? ARCHIVE_FATAL : size;
}

PackageReader *package_reader_open_member(Arena *arena, PackageReader *outer, Error *error)
{
    PackageReader *reader = create(arena);
    reader->outer = outer;
    archive_read_support_format_tar(reader->archive);
    return archive_read_open(reader->archive, reader, NULL, read_outer, NULL) == ARCHIVE_OK ||
                   fail_as_damaged(reader, error)
               ? reader
               : NULL;
}

static la_ssize_t read_stream(struct archive *archive, void *data, const void **block)
{
    (void)archive;
    PackageReader *reader = data;
    *block = reader->block;
    const size_t size = fread(reader->block, 1, sizeof reader->block, reader->stream);
    return ferror(reader->stream) ? ARCHIVE_FATAL : (la_ssize_t)size;
}

PackageReader *package_reader_open_stream(Arena *arena, FILE *stream, Error *error)
{
    PackageReader *reader = create(arena);
    reader->stream = stream;
    archive_read_support_format_raw(reader->archive);
    struct archive_entry *header;
    if (archive_read_open(reader->archive, reader, NULL, read_stream, NULL) == ARCHIVE_OK &&
        archive_read_next_header(reader->archive, &header) == ARCHIVE_OK)
        return reader;
    fail_as_damaged(reader, error);
    return NULL;
}

static bool has_format(const PackageReader *reader, int format)
{
    return (archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) == format;
}

/* libarchive takes the end of the file for the end of a tarball, which has a mark for that. */
static bool lacks_end_mark(const PackageReader *reader)
{
    return has_format(reader, ARCHIVE_FORMAT_TAR) &&
           archive_filter_bytes(reader->archive, 0) -
                   archive_read_header_position(reader->archive) <
               TAR_RECORD_BYTES;
}

static bool read_entry(const PackageReader *reader, PackageEntry *entry, Error *error)
{
    struct archive_entry *header;
    const int status = archive_read_next_header(reader->archive, &header);
    *entry = (PackageEntry){0};
    if (status == ARCHIVE_EOF)
        return !lacks_end_mark(reader) || fail(error, "is cut short: it has no end mark");
    if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || !archive_entry_pathname(header))
        return fail_as_damaged(reader, error);
    *entry = (PackageEntry){archive_entry_pathname(header),       archive_entry_symlink(header),
                            archive_entry_hardlink(header),       archive_entry_mode(header),
                            (uint64_t)archive_entry_size(header), archive_entry_nlink(header) > 1};
    return true;
}

/* libarchive gives names in the thread's locale, and none where that cannot spell them. */
bool package_reader_next(PackageReader *reader, PackageEntry *entry, Error *error)
{
    const locale_t usual = uselocale(reader->utf8);
    const bool is_read = read_entry(reader, entry, error);
    uselocale(usual);
    return is_read;
}

bool package_reader_read(PackageReader *reader, void *buffer, size_t size, size_t *filled,
                         Error *error)
{
    la_ssize_t got = 1;
    for (*filled = 0; *filled < size && got; *filled += (size_t)got)
        if ((got = archive_read_data(reader->archive, (char *)buffer + *filled, size - *filled)) <
            0)
            return fail_as_damaged(reader, error);
    return true;
}

bool package_reader_is_zip(const PackageReader *reader)
{
    return has_format(reader, ARCHIVE_FORMAT_ZIP);
}

#else

struct PackageReader {
    FILE *stream;
};

PackageReader *package_reader_open_stream(Arena *arena, FILE *stream, Error *error)
{
    (void)error;
    PackageReader *reader = arena_new(arena, PackageReader);
    reader->stream = stream;
    return reader;
}

bool package_reader_read(PackageReader *reader, void *buffer, size_t size, size_t *filled,
                         Error *error)
{
    *filled = fread(buffer, 1, size, reader->stream);
    return !ferror(reader->stream) || fail(error, "%s", strerror(errno));
}

PackageReader *package_reader_open(Arena *arena, const char *path, Error *error)
{
    (void)arena, (void)path;
    error_set(error, "is a package, and this cuda-probe was built without libarchive: unpack it");
    return NULL;
}

/* With no reader of a package to pass, the others are never called. */

PackageReader *package_reader_open_member(Arena *arena, PackageReader *outer, Error *error)
{
    (void)outer;
    return package_reader_open(arena, NULL, error);
}

bool package_reader_next(PackageReader *reader, PackageEntry *entry, Error *error)
{
    (void)reader, (void)entry, (void)error;
    return false;
}

bool package_reader_is_zip(const PackageReader *reader)
{
    (void)reader;
    return false;
}

#endif
