/*
 * Reads a zip file through its central directory (the index), as installers do. libarchive does not
 * expose a member's offset, which we need to inflate several members in parallel.
 */
#pragma once

#include "base/file.h"
#include "package/unpack/archive.h"

typedef struct {
    ArchiveEntry entry; /* a symlink is marked only by its mode; its contents are the target */
    uint64_t offset, packed_size;
    uint32_t crc;
    uint16_t method;
} ZipMember;

typedef VEC(ZipMember) ZipMembers;

/* Appends the members of ZIP to MEMBERS. It stops as soon as there are more than MOST. */
bool zip_read_index(Arena *arena, Bytes zip, size_t most, ZipMembers *members, Error *error);

/* Returns a stream of MEMBER's contents, which fails if the size or CRC differs from the index. */
Stream *zip_open_member(Arena *arena, int fd, const ZipMember *member, Error *error);
