/* Finds the kernels, device functions and GPU architectures that each library has lost. */
#include "checks/diff/device_names.h"

enum { LATER_GPU = 999 };

typedef struct {
    FatbinEntries entries;
    FatbinEntries architectures; /* one entry for each architecture, in ascending order */
    DeviceSymbols symbols;
} DeviceContents;

static bool read_code(const Check *check, Arena *arena, const InstalledFile *file,
                      DeviceContents *code)
{
    const Binary *binary = file->binary;
    Error error;
    if (binary->kind == BINARY_SHARED && !binary->has_sections &&
        memmem(binary->bytes.data, binary->bytes.size, FATBIN_OPENING, strlen(FATBIN_OPENING)))
        error_set(&error, "its device code cannot be found without its section headers");
    else if (fatbin_read(arena, binary, &code->entries, &error) &&
             device_names_read(check->context, arena, &code->entries, &code->symbols, &error)) {
        code->architectures = fatbin_architectures(arena, &code->entries);
        return true;
    }
    report_unchecked(check->report, file->shown, error.text);
    return false;
}

typedef enum { SUPPORT_NONE, SUPPORT_PTX, SUPPORT_MACHINE_CODE } GpuSupport;

static GpuSupport support_for(const DeviceContents *code, unsigned sm)
{
    GpuSupport best = SUPPORT_NONE;
    vec_each (entry, &code->architectures) {
        /* LTO code is compiled to machine code as PTX is, only at link time. */
        FatbinEntry runnable = *entry;
        runnable.kind = entry->kind == DEVICE_LTO ? DEVICE_PTX : entry->kind;
        const GpuSupport support = runnable.kind == DEVICE_PTX ? SUPPORT_PTX : SUPPORT_MACHINE_CODE;
        if (fatbin_entry_runs_on(&runnable, sm) && support > best)
            best = support;
    }
    return best;
}

static void compare_gpus(Arena *arena, LibraryPair *pair, const DeviceContents *old,
                         const DeviceContents *new)
{
    vec_each (entry, &old->architectures) {
        const GpuSupport before = support_for(old, entry->arch.sm);
        const GpuSupport after = support_for(new, entry->arch.sm);
        if (after < before)
            strings_add_once(arena, after ? &pair->ptx_only_gpus : &pair->lost_gpus,
                             str_format(arena, "sm_%u", entry->arch.sm));
    }
    if (new->entries.len && support_for(old, LATER_GPU) && !support_for(new, LATER_GPU))
        vec_push(arena, &pair->lost_gpus, "later GPUs");
}

static void compare_names(Upgrade *upgrade, Arena *scratch, LibraryPair *pair, const Names *old,
                          const Names *new)
{
    Arena *arena = upgrade->check->arena;
    const uint32_t *kept = engine_match(upgrade->check->engine, scratch, old, new, NULL);
    const uint32_t *known = engine_match(upgrade->check->engine, scratch, new, old, NULL);
    for (size_t i = 0; i < old->len; i++)
        if (kept[i] == NO_MATCH)
            vec_push(arena, &pair->removals,
                     (Removal){.name = str_copy(arena, old->at[i].text), .kinds = old->at[i].tag});
    for (size_t i = 0; i < new->len; i++)
        if (known[i] == NO_MATCH)
            vec_push(arena, &upgrade->added_device, name_of(str_copy(arena, new->at[i].text), 0));
}

static bool is_unchanged(const LibraryPair *pair)
{
    const Bytes old = pair->old->binary->bytes, new = pair->new->binary->bytes;
    return old.size == new.size &&
           (str_eq(pair->old->real, pair->new->real) || memcmp(old.data, new.data, old.size) == 0);
}

static void compare_pair(Upgrade *upgrade, LibraryPair *pair)
{
    const Check *check = upgrade->check;
    Arena *scratch = arena_create();
    DeviceContents old = {0}, new = {0};
    if (read_code(check, scratch, pair->old, &old) && old.entries.len &&
        read_code(check, scratch, pair->new, &new)) {
        compare_gpus(check->arena, pair, &old, &new);
        compare_names(upgrade, scratch, pair, &old.symbols.names, &new.symbols.names);
        pair->has_unreadable_device_code = new.symbols.is_partial;
        /* Lets a GPU initialize while the other libraries are unpacked. */
        successors_expect(upgrade);
    }
    arena_destroy(scratch);
}

void device_code_compare(Upgrade *upgrade)
{
    const size_t total = upgrade->pairs.len;
    for (size_t i = 0; i < total; i++) {
        LibraryPair *pair = &upgrade->pairs.at[i];
        if (pair->new && !is_unchanged(pair))
            compare_pair(upgrade, pair);
        context_progress(upgrade->check->context, "comparing device code", i + 1, total);
    }
}
