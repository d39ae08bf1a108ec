#include "binary/fatbin.h"

#include <ctype.h>
#include <elf.h>
#include <endian.h>
#include <stdlib.h>

enum { LOWEST_SM = 10, HIGHEST_SM = 999 };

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
    enum { MAX_NUMBER_LENGTH = 5, FIRST_RELEASE = 70, LAST_RELEASE = 129 };
    const unsigned char *at = memmem(cubin.data, cubin.size, banner, strlen(banner));
    if (at && (size_t)(cubin.data + cubin.size - at) >= strlen(banner) + MAX_NUMBER_LENGTH) {
        char *end;
        const unsigned long major = strtoul(
            str_slice(arena, (const char *)at + strlen(banner), MAX_NUMBER_LENGTH), &end, 10);
        return *end == '.' ? (unsigned)(major * 1000 + strtoul(end + 1, NULL, 10) * 10) : 0;
    }
    Elf64_Ehdr header;
    if (cubin.size < sizeof header)
        return 0;
    memcpy(&header, cubin.data, sizeof header);
    const unsigned version = le32toh(header.e_version);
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
