/*
 * NVIDIA does not document this format. The layout below is what nvcc writes, and its numbers are
 * little-endian whatever the host is.
 */
#include "binary/fatbin_format.h"

#include <endian.h>
#include <lz4.h>
#include <zstd.h>

#define CONTAINER_MAGIC 0xba55ed50U

enum { STORED_PTX = 1, STORED_CUBIN = 2, STORED_LTO = 8 };
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SUFFIX_A = 0x100000, FLAG_SUFFIX_F = 0x200000 };
enum { MAX_COMPRESSION_RATIO = 32768 }; /* zstd needs four bytes for a block of 128 KiB */

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t body_size;
} ContainerHeader;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size; /* with padding */
    uint32_t packed_size, options_offset;
    uint16_t code_minor, code_major;
    uint32_t sm, name_offset, name_size;
    uint64_t flags, reserved, unpacked_size;
} EntryHeader;

/* Moves the first SIZE bytes of REST into TAKEN. Returns false if REST is shorter. */
static bool take(Bytes *rest, uint64_t size, Bytes *taken)
{
    if (size > rest->size)
        return false;
    *taken = (Bytes){rest->data, (size_t)size};
    *rest = (Bytes){rest->data + size, rest->size - (size_t)size};
    return true;
}

static bool peek(Bytes bytes, void *header, size_t size)
{
    if (bytes.size < size)
        return false;
    memcpy(header, bytes.data, size);
    return true;
}

static DeviceCodeKind kind_of(unsigned stored)
{
    return stored == STORED_PTX     ? DEVICE_PTX
           : stored == STORED_CUBIN ? DEVICE_CUBIN
           : stored == STORED_LTO   ? DEVICE_LTO
                                    : DEVICE_OTHER;
}

static bool take_entry(Bytes *body, FatbinEntry *entry)
{
    EntryHeader header;
    Bytes skipped;
    if (!peek(*body, &header, sizeof header) || le32toh(header.header_size) < sizeof header ||
        !take(body, le32toh(header.header_size), &skipped) ||
        !take(body, le64toh(header.payload_size), &entry->payload))
        return false;
    const uint64_t flags = le64toh(header.flags);
    entry->kind = kind_of(le16toh(header.kind));
    entry->ptx_version = le16toh(header.code_major) * 10U + le16toh(header.code_minor);
    entry->arch.sm = le32toh(header.sm);
    entry->arch.suffix = (char)(flags & FLAG_SUFFIX_A ? 'a' : flags & FLAG_SUFFIX_F ? 'f' : 0);
    entry->compression = flags & FLAG_ZSTD  ? COMPRESSION_ZSTD
                         : flags & FLAG_LZ4 ? COMPRESSION_LZ4
                                            : COMPRESSION_NONE;
    if (entry->compression == COMPRESSION_NONE) {
        entry->unpacked_size = entry->payload.size;
        return true;
    }
    entry->unpacked_size = le64toh(header.unpacked_size);
    Bytes padded = entry->payload;
    return take(&padded, le32toh(header.packed_size), &entry->payload);
}

static bool take_container(Bytes *rest, Bytes *body)
{
    ContainerHeader header;
    Bytes skipped;
    return peek(*rest, &header, sizeof header) && le32toh(header.magic) == CONTAINER_MAGIC &&
           le16toh(header.header_size) >= sizeof header &&
           take(rest, le16toh(header.header_size), &skipped) &&
           take(rest, le64toh(header.body_size), body);
}

/* Skips the zeros that the linker puts between containers. Returns false at the end. */
static bool skip_padding(Bytes *rest)
{
    while (rest->size && !*rest->data)
        rest->data++, rest->size--;
    return rest->size > 0;
}

bool fatbin_parse(Arena *arena, Bytes bytes, bool is_relocatable, FatbinEntries *entries,
                  Error *error)
{
    while (skip_padding(&bytes)) {
        Bytes body;
        if (!take_container(&bytes, &body))
            return fail(error, "is damaged: its device code has a bad container header");
        FatbinEntry entry = {.container = entries->len ? vec_last(entries)->container + 1 : 0,
                             .is_relocatable = is_relocatable};
        while (body.size) {
            if (!take_entry(&body, &entry))
                return fail(error, "is damaged: an entry of its device code is truncated");
            vec_push(arena, entries, entry);
        }
    }
    return true;
}

static bool decompress(Compression compression, Bytes packed, Bytes output)
{
    if (compression == COMPRESSION_ZSTD)
        return ZSTD_decompress(output.data, output.size, packed.data, packed.size) == output.size;
    return packed.size <= LZ4_MAX_INPUT_SIZE &&
           LZ4_decompress_safe((const char *)packed.data, (char *)output.data, (int)packed.size,
                               (int)output.size) == (int)output.size;
}

bool fatbin_unpack(Arena *arena, const FatbinEntry *entry, Bytes *code, Error *error)
{
    if (entry->compression == COMPRESSION_NONE) {
        *code = entry->payload;
        return true;
    }
    if (entry->unpacked_size > (uint64_t)FATBIN_UNPACKED_LIMIT_MIB << 20)
        return fail(error, "has device code that unpacks to more than the limit of %d MiB",
                    FATBIN_UNPACKED_LIMIT_MIB);
    const size_t size = (size_t)entry->unpacked_size;
    if (size / MAX_COMPRESSION_RATIO > entry->payload.size) /* checked before allocating */
        return fail(error, "is damaged: its device code claims an impossible size");
    *code = (Bytes){arena_array(arena, unsigned char, size + 1), size};
    return decompress(entry->compression, entry->payload, *code) ||
           fail(error, "is damaged: its device code cannot be unpacked");
}
