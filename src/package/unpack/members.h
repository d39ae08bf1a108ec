/* Processes the members of a package, independently of the archive format. */
#pragma once

#include "package/unpack/archive.h"
#include "package/unpack/job.h"
#include "package/unpack/manifest.h"

/* A member that shares the contents of the member FIRST_NAME. */
typedef struct {
    const char *name, *first_name;
} HardLink;

/* The state of one package while it is being read. */
typedef struct {
    UnpackJob *job;
    Arena *scratch;
    Package *package;
    bool has_metadata;
    bool is_in_payload; /* reading a deb's data.tar, rather than its control.tar */
    Manifest manifest;
    Map by_name; /* from a name to a copy of the PackageMember with the contents */
    VEC(HardLink) hard_links;
    Map placeholders; /* from a conda package's file name to the build prefix in that file */
} Unpacking;

typedef struct {
    PackageMember member; /* its name is NULL if the path points outside the package */
    const char *first_name;
    char *digest; /* or NULL */
    bool is_metadata, is_hard_link;
} UnpackedMember;

/* Counts ENTRY against the size and member limits. Call it before reading the member. */
bool members_count(Unpacking *unpacking, const ArchiveEntry *entry, Error *error);
/* Reads and hashes CONTENTS, and stores them if they are needed. It is thread-safe. */
bool members_read(const Unpacking *unpacking, const ArchiveEntry *entry, Stream *contents,
                  UnpackedMember *unpacked, Error *error);
/* Adds the result of members_read() to the package, or parses it if it is metadata. */
bool members_add(Unpacking *unpacking, const ArchiveEntry *entry, const UnpackedMember *unpacked,
                 Error *error);
/* Adds the hard links, verifies the checksums and relocates conda's binaries. Call it last. */
bool members_finish(Unpacking *unpacking, Error *error);

/* Returns whether NAME is FILE in a wheel's top-level .dist-info directory. */
bool is_in_dist_info(const char *name, const char *file);
