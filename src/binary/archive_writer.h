/* Writes a static library, as `ar crsD` of GNU Binutils would. */
#pragma once

#include "binary/binary.h"

typedef struct {
    const char *name; /* without a directory */
    const Binary *object;
} ArchiveMember;

typedef VEC(ArchiveMember) ArchiveMembers;

/*
 * Fails if a member is not an ELF object with machine code, or if the archive would exceed 4 GiB.
 */
bool archive_write(Arena *arena, const char *path, const ArchiveMembers *members, Error *error);
