/* Reads compressed streams and tar, cpio and ar archives. No other module uses libarchive. */
#pragma once

#include "package/unpack/stream.h"

#include <sys/types.h>

/*
 * Returns a stream that decompresses SOURCE, or NULL on failure. The data passes through unchanged
 * if it is not compressed, or if the program is built without libarchive.
 */
Stream *stream_decompress(Arena *arena, Stream *source, Error *error);

typedef struct {
    const char *name; /* NULL after the last member */
    const char *symlink, *hardlink;
    mode_t mode;
    uint64_t size; /* according to the member's header */
    bool has_other_names;
} ArchiveEntry;

typedef enum { ARCHIVE_TAR, ARCHIVE_CPIO, ARCHIVE_AR } ArchiveKind;
typedef struct ArchiveReader ArchiveReader;

/* Opens an archive, which may be compressed. Returns NULL on failure. */
ArchiveReader *archive_reader_open(Arena *arena, Stream *source, ArchiveKind kind, Error *error);
/*
 * Reads the next ENTRY, whose strings are valid until the next call. After the last member, it
 * verifies the rest of the source.
 */
bool archive_reader_next(ArchiveReader *reader, ArchiveEntry *entry, Error *error);
/* Returns a stream of the current member's contents. */
Stream *archive_reader_contents(ArchiveReader *reader);
