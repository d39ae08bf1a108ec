/* The checksums that a package lists for its members, and those that the members really have. */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    Arena *arena;
    const char *source; /* the member that has the list */
    Map listed;         /* from a member's name to its Checksum */
    Map found;          /* from the name of every member to its digest, or to NULL */
} Manifest;

/* DIGEST is in hexadecimal. */
void manifest_add(Manifest *manifest, const char *name, const char *algorithm, const char *digest);
/* Each adds the TEXT of a whole list: a wheel's RECORD, or a deb's md5sums. */
void manifest_read_record(Manifest *manifest, const char *text);
void manifest_read_md5sums(Manifest *manifest, const char *text);

/* The hash function of the member NAME, as for digest_start(); NULL if it is not listed. */
const char *manifest_algorithm(const Manifest *manifest, const char *name);
/* How the members differ from the list, in ARENA; NULL if they do not. */
const char *manifest_mismatch(Arena *arena, const Manifest *manifest);
