/* The members of a zip, tar, cpio or ar file, one after the other. All use of libarchive is here.
 */
#pragma once

#include "base/str.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct PackageReader PackageReader;

/* Its strings last until the next one is read. */
typedef struct {
    const char *name; /* NULL after the last member */
    const char *symlink, *hardlink;
    mode_t mode;
    uint64_t size; /* as its header claims */
    bool has_other_names;
} PackageEntry;

/* A reader lasts as long as the arena, and stays with the thread that opened it. */
PackageReader *package_reader_open(Arena *arena, const char *path, Error *error);
/* For the tarball that is OUTER's current member. */
PackageReader *package_reader_open_member(Arena *arena, PackageReader *outer, Error *error);
/*
 * For the bytes of STREAM, which must not be empty, as one member that is current at once. They are
 * decompressed if they are compressed, and the program has libarchive.
 */
PackageReader *package_reader_open_stream(Arena *arena, FILE *stream, Error *error);

bool package_reader_next(PackageReader *reader, PackageEntry *entry, Error *error);
/* Fills BUFFER from the current member. *FILLED falls short of SIZE only at that member's end. */
bool package_reader_read(PackageReader *reader, void *buffer, size_t size, size_t *filled,
                         Error *error);
/* Whether it has an index, so that its members can be listed without unpacking them. */
bool package_reader_is_zip(const PackageReader *reader);
