#include "package/unpack/digest.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/nettle-meta.h>
#include <nettle/version.h>

struct Digest {
    const struct nettle_hash *hash;
    void *state;
};

Digest *digest_start(Arena *arena, const char *algorithm)
{
    const struct nettle_hash *hash = nettle_lookup_hash(algorithm);
    if (!hash)
        return NULL;
    Digest *digest = arena_new(arena, Digest);
    *digest = (Digest){hash, arena_alloc(arena, 1, hash->context_size)};
    hash->init(digest->state);
    return digest;
}

void digest_add(Digest *digest, const void *bytes, size_t size)
{
    digest->hash->update(digest->state, size, bytes);
}

static char *in_hex(Arena *arena, const void *bytes, size_t size)
{
    char *text = arena_array(arena, char, BASE16_ENCODE_LENGTH(size) + 1);
    base16_encode_update(text, size, bytes);
    return text;
}

char *digest_finish(Arena *arena, Digest *digest)
{
    enum { MAX_DIGEST_LENGTH = 64 };
    uint8_t bytes[MAX_DIGEST_LENGTH];
#if NETTLE_VERSION_MAJOR < 4
    digest->hash->digest(digest->state, digest->hash->digest_size, bytes);
#else
    digest->hash->digest(digest->state, bytes);
#endif
    return in_hex(arena, bytes, digest->hash->digest_size);
}

const char *digest_from_base64(Arena *arena, const char *text)
{
    struct base64_decode_ctx decoder;
    size_t size = BASE64_DECODE_LENGTH(strlen(text));
    uint8_t *bytes = arena_array(arena, uint8_t, size + 1);
    base64url_decode_init(&decoder);
    return base64_decode_update(&decoder, &size, bytes, strlen(text), text)
               ? in_hex(arena, bytes, size)
               : "";
}
