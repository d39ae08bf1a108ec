/* Compressed streams, and the members of a tar, cpio or ar file. All use of libarchive is here. */
#pragma once

#include "package/unpack/stream.h"

#include <sys/types.h>

/* SOURCE, decompressed if it is compressed and the program has libarchive. NULL on failure. */
Stream *stream_decompress(Arena *arena, Stream *source, Error *error);

typedef struct {
    const char *name; /* NULL after the last member */
    const char *symlink, *hardlink;
    mode_t mode;
    uint64_t size; /* as its header claims */
    bool has_other_names;
} ArchiveEntry;

typedef enum { ARCHIVE_TAR, ARCHIVE_CPIO, ARCHIVE_AR } ArchiveKind;
typedef struct ArchiveReader ArchiveReader;

/* SOURCE may be compressed. NULL on failure. */
ArchiveReader *archive_reader_open(Arena *arena, Stream *source, ArchiveKind kind, Error *error);
/* The strings of ENTRY last until the next call. After the last, it checks the rest of SOURCE. */
bool archive_reader_next(ArchiveReader *reader, ArchiveEntry *entry, Error *error);
/* The bytes of the current member. */
Stream *archive_reader_contents(ArchiveReader *reader);
