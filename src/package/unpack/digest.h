/* The hash functions with which packages list their contents. All use of Nettle is here. */
#pragma once

#include "base/str.h"

typedef struct Digest Digest;

/* ALGORITHM is "md5", "sha256" or the like. NULL if there is no such one. */
Digest *digest_start(Arena *arena, const char *algorithm);
void digest_add(Digest *digest, const void *bytes, size_t size);
/* In lower-case hexadecimal. */
char *digest_finish(Arena *arena, Digest *digest);

/* The same for TEXT in the URL-safe base 64 of a wheel's RECORD; "" if it is not valid. */
const char *digest_from_base64(Arena *arena, const char *text);
