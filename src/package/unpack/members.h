/* The members of a package, whatever archive they come in. */
#pragma once

#include "package/unpack/archive.h"
#include "package/unpack/job.h"
#include "package/unpack/manifest.h"

/* A name that has no bytes of its own, but those of the member called FIRST_NAME. */
typedef struct {
    const char *name, *first_name;
} HardLink;

/* One package while it is being read. */
typedef struct {
    UnpackJob *job;
    Arena *scratch;
    Package *package;
    bool has_metadata;
    bool is_in_payload; /* of a deb, as against its control files */
    Manifest manifest;
    Map by_name; /* to a copy of the PackageMember that has the bytes */
    VEC(HardLink) hard_links;
    Map placeholders; /* from a file of a conda package to the prefix that is written in it */
} Unpacking;

typedef struct {
    PackageMember member; /* its name is NULL if it has none inside the package */
    const char *first_name;
    char *digest; /* or NULL */
    bool is_metadata, is_hard_link;
} UnpackedMember;

/* Counts ENTRY against the limits, before it is read. */
bool members_count(Unpacking *unpacking, const ArchiveEntry *entry, Error *error);
/* Reads CONTENTS, and stores them if they matter. Several threads may call it at once. */
bool members_read(const Unpacking *unpacking, const ArchiveEntry *entry, Stream *contents,
                  UnpackedMember *unpacked, Error *error);
/* Then adds it to the package, or reads it as metadata. */
bool members_add(Unpacking *unpacking, const ArchiveEntry *entry, const UnpackedMember *unpacked,
                 Error *error);
/* After the last: makes the hard links, verifies the checksums, and does what conda would. */
bool members_finish(Unpacking *unpacking, Error *error);

/* Whether NAME is this file of the .dist-info folder at a wheel's top. */
bool is_in_dist_info(const char *name, const char *file);
