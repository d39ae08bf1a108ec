/*
 * NVIDIA does not document this format. The layout below is what nvcc writes, and its numbers are
 * little-endian whatever the host is.
 */
#include "binary/fatbin.h"

#include <ctype.h>
#include <elf.h>
#include <endian.h>
#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>

#define CONTAINER_MAGIC 0xba55ed50U

enum { STORED_PTX = 1, STORED_CUBIN = 2, STORED_LTO = 8 };
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SUFFIX_A = 0x100000, FLAG_SUFFIX_F = 0x200000 };
enum { MAX_COMPRESSION_RATIO = 32768 }; /* zstd needs four bytes for a block of 128 KiB */
enum { LOWEST_SM = 10, HIGHEST_SM = 999 };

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
                return fail(error, "is damaged: an entry of its device code is cut short");
            vec_push(arena, entries, entry);
        }
    }
    return true;
}

bool fatbin_read(Arena *arena, const Binary *host, FatbinEntries *entries, Error *error)
{
    vec_each (member, &host->members)
        if (!fatbin_read(arena, member, entries, error))
            return false;
    Bytes linked, relocatable;
    return binary_section(host, ".nv_fatbin", &linked, error) &&
           binary_section(host, "__nv_relfatbin", &relocatable, error) &&
           fatbin_parse(arena, linked, false, entries, error) &&
           fatbin_parse(arena, relocatable, true, entries, error);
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

Binary *fatbin_cubin(Arena *arena, const FatbinEntry *entry, const char *name, Error *error)
{
    Bytes code;
    Binary *cubin =
        fatbin_unpack(arena, entry, &code, error) ? binary_parse(arena, name, code, error) : NULL;
    if (cubin && cubin->kind != BINARY_OBJECT) {
        error_set(error, "has machine code for the GPU in a form that is not ELF");
        return NULL;
    }
    return cubin;
}

const char *fatbin_entry_name(Arena *arena, const FatbinEntry *entry)
{
    static const char *const prefixes[] = {[DEVICE_OTHER] = "other",
                                           [DEVICE_PTX] = "compute",
                                           [DEVICE_CUBIN] = "sm",
                                           [DEVICE_LTO] = "lto"};
    return str_format(arena, "%s_%u%.1s", prefixes[entry->kind], entry->arch.sm,
                      &entry->arch.suffix);
}

static int by_architecture(const void *left, const void *right)
{
    const FatbinEntry *a = left, *b = right;
    if (a->arch.sm != b->arch.sm)
        return a->arch.sm > b->arch.sm ? 1 : -1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->arch.suffix - b->arch.suffix;
}

FatbinEntries fatbin_architectures(Arena *arena, const FatbinEntries *entries)
{
    enum { MAX_ARCHITECTURES = 256 };
    FatbinEntries distinct = {0};
    vec_each (entry, entries) {
        bool is_new = entry->kind != DEVICE_OTHER && distinct.len < MAX_ARCHITECTURES;
        vec_each (other, &distinct)
            is_new = is_new && by_architecture(entry, other) != 0;
        if (is_new)
            vec_push(arena, &distinct, *entry);
    }
    vec_sort(&distinct, by_architecture);
    return distinct;
}

Strings fatbin_architecture_names(Arena *arena, const FatbinEntries *entries)
{
    static const DeviceCodeKind kinds[] = {DEVICE_CUBIN, DEVICE_PTX, DEVICE_LTO};
    const FatbinEntries distinct = fatbin_architectures(arena, entries);
    Strings names = {0};
    array_each (kind, kinds)
        vec_each (entry, &distinct)
            if (entry->kind == *kind)
                vec_push(arena, &names, fatbin_entry_name(arena, entry));
    return names;
}

/* Tegra GPUs, as in Jetson and Drive, are not binary-compatible with any other GPU. */
static bool is_tegra(unsigned sm)
{
    static const unsigned sms[] = {32, 53, 62, 72, 87, 88, 101, 110};
    array_each (tegra, sms)
        if (*tegra == sm)
            return true;
    return false;
}

bool fatbin_entry_runs_on(const FatbinEntry *entry, unsigned sm)
{
    const GpuArch built = entry->arch;
    if ((entry->kind != DEVICE_CUBIN && entry->kind != DEVICE_PTX) || built.sm > sm)
        return false;
    if (entry->kind == DEVICE_PTX && !built.suffix) /* plain PTX runs on any later GPU */
        return true;
    if (built.suffix == 'a' || is_tegra(built.sm) || is_tegra(sm))
        return built.sm == sm;
    return built.sm / 10 == sm / 10;
}

/* PTX 7.N came with CUDA 11.N, 8.N with 12.N up to 8.5, and 9.N with 13.N. */
static unsigned release_of_ptx(unsigned version)
{
    static const struct {
        unsigned version, release;
    } irregular[] = {{63, 10000}, {64, 10010}, {65, 10020}, {86, 12070}, {87, 12080}, {88, 12090}};
    array_each (row, irregular)
        if (row->version == version)
            return row->release;
    const unsigned major = version / 10;
    return major < 6 ? 0 : (major + (major == 6 ? 3 : 4)) * 1000 + version % 10 * 10;
}

/*
 * A newer cubin has the compiler's banner in a note. An older one stores the CUDA version in the
 * ELF header's e_version, as 124 for 12.4.
 */
static unsigned release_of_cubin(Arena *arena, Bytes cubin)
{
    static const char banner[] = "compilation tools, release ";
    enum { LONGEST_NUMBER = 5, FIRST_RELEASE = 70, LAST_RELEASE = 129 };
    const unsigned char *at = memmem(cubin.data, cubin.size, banner, strlen(banner));
    if (at && (size_t)(cubin.data + cubin.size - at) >= strlen(banner) + LONGEST_NUMBER) {
        char *end;
        const unsigned long major =
            strtoul(str_slice(arena, (const char *)at + strlen(banner), LONGEST_NUMBER), &end, 10);
        return *end == '.' ? (unsigned)(major * 1000 + strtoul(end + 1, NULL, 10) * 10) : 0;
    }
    Elf64_Ehdr header;
    const unsigned version = peek(cubin, &header, sizeof header) ? le32toh(header.e_version) : 0;
    return version >= FIRST_RELEASE && version <= LAST_RELEASE
               ? version / 10 * 1000 + version % 10 * 10
               : 0;
}

unsigned fatbin_entry_release(const FatbinEntry *entry)
{
    if (entry->kind != DEVICE_CUBIN)
        return entry->kind == DEVICE_PTX ? release_of_ptx(entry->ptx_version) : 0;
    Arena *scratch = arena_create();
    Bytes cubin;
    Error ignored;
    const unsigned release =
        fatbin_unpack(scratch, entry, &cubin, &ignored) ? release_of_cubin(scratch, cubin) : 0;
    arena_destroy(scratch);
    return release;
}

bool gpu_arch_parse(const char *text, GpuArch *arch)
{
    if (str_starts(text, "sm_") || str_starts(text, "compute_"))
        text = strchr(text, '_') + 1;
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    unsigned long sm = strtoul(text, &end, 10);
    if (sm <= HIGHEST_SM && end[0] == '.' && isdigit((unsigned char)end[1])) {
        sm = sm * 10 + (unsigned long)(end[1] - '0');
        end += 2;
    }
    *arch = (GpuArch){(unsigned)sm, *end};
    return sm >= LOWEST_SM && sm <= HIGHEST_SM && (!*end || str_among(end, "a f"));
}
