/*
 * The index of a zip file, by which installers read one. libarchive hides where a member lies,
 * which is needed to inflate several at once.
 */
#pragma once

#include "base/file.h"
#include "package/unpack/archive.h"

typedef struct {
    ArchiveEntry entry; /* a symlink has only its mode to tell so: the target is its contents */
    uint64_t offset, packed_size;
    uint32_t crc;
    uint16_t method;
} ZipMember;

typedef VEC(ZipMember) ZipMembers;

/* Adds the members of the file ZIP, and stops once it has more than MOST. */
bool zip_read_index(Arena *arena, Bytes zip, size_t most, ZipMembers *members, Error *error);

/* The contents of a member of the file FD. It fails if the size or the CRC is not the index's. */
Stream *zip_open_member(Arena *arena, int fd, const ZipMember *member, Error *error);
