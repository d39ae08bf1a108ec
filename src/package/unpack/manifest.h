/* Compares the checksums that a package lists for its members with their actual checksums. */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    Arena *arena;
    const char *source; /* the name of the member that has the list */
    Map listed;         /* from a member's name to its Checksum */
    Map found;          /* from each member's name to its actual digest, or to NULL if not hashed */
} Manifest;

/* DIGEST is in hexadecimal. */
void manifest_add(Manifest *manifest, const char *name, const char *algorithm, const char *digest);
/* These add a whole list: the TEXT of a wheel's RECORD, or of a deb's md5sums. */
void manifest_read_record(Manifest *manifest, const char *text);
void manifest_read_md5sums(Manifest *manifest, const char *text);

/* Returns the hash algorithm that is listed for the member NAME, or NULL if it is not listed. */
const char *manifest_algorithm(const Manifest *manifest, const char *name);
/* Returns a description of how the members differ from the list, or NULL if they match. */
const char *manifest_mismatch(Arena *arena, const Manifest *manifest);
