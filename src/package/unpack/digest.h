/* The hash functions for the checksums in packages. No other module uses Nettle. */
#pragma once

#include "base/str.h"

typedef struct Digest Digest;

/* Starts a digest with ALGORITHM, such as "md5" or "sha256". Returns NULL if that is unknown. */
Digest *digest_start(Arena *arena, const char *algorithm);
void digest_add(Digest *digest, const void *bytes, size_t size);
/* Returns the digest in lower-case hexadecimal. */
char *digest_finish(Arena *arena, Digest *digest);

/*
 * Converts TEXT from the URL-safe base64 of a wheel's RECORD to hexadecimal; "" if it is invalid.
 */
const char *digest_from_base64(Arena *arena, const char *text);
