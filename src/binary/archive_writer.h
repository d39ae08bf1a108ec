/* Writes a static library, as `ar crsD` of GNU Binutils would. */
#pragma once

#include "binary/binary.h"

typedef struct {
    const char *name; /* without a folder */
    const Binary *object;
} ArchiveMember;

typedef VEC(ArchiveMember) ArchiveMembers;

/* It fails for a member that is not an ELF object with machine code, and past 4 GiB. */
bool archive_write(Arena *arena, const char *path, const ArchiveMembers *members, Error *error);
