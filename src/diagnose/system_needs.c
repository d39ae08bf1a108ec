/* Derives the minimum glibc, libstdc++, manylinux tag and GPU driver from binaries. */
#include "diagnose/system_needs.h"

#include "diagnose/history.h"
#include "package/manylinux.h"
#include "system/gpus.h"
#include "system/toolkit.h"

bool is_version_from_system(const VersionNeed *need, const Map *own)
{
    const unsigned tag = manylinux_for_library(need->library); /* 0 for the loader */
    return !need->is_weak && tag && tag != MANYLINUX_NONE && !map_has(own, need->library);
}

unsigned manylinux_for_import(const Binary *binary, const Symbol *symbol, const Map *own)
{
    for (size_t i = 0; symbol_is_strong_reference(symbol) && i < binary->needed.len; i++) {
        const unsigned tag = manylinux_for_symbol(binary->needed.at[i], symbol->name);
        if (tag && !map_has(own, binary->needed.at[i]))
            return tag;
    }
    return 0;
}

static void raise_tag(SystemNeeds *needs, unsigned tag)
{
    needs->manylinux = tag > needs->manylinux ? tag : needs->manylinux;
}

static void add_version(SystemNeeds *needs, const char *version, const char *file)
{
    static const char *const families[FAMILY_COUNT] = {"GLIBC", "GLIBCXX", "CXXABI", "GCC"};
    for (VersionFamily family = 0; family < FAMILY_COUNT; family++) {
        SystemNeed *newest = &needs->newest[family];
        if (version_node_number(version, families[family]) &&
            (!newest->name || version_node_compare(version, newest->name) > 0))
            *newest = (SystemNeed){version, file};
    }
}

static void add_library(Arena *arena, SystemNeeds *needs, const char *name, const char *file)
{
    vec_each (library, &needs->libraries)
        if (str_eq(library->name, name))
            return;
    vec_push(arena, &needs->libraries, (SystemNeed){name, file});
}

/* The driver */

unsigned cuda_release_of(const Binary *binary, const FatbinEntries *entries)
{
    vec_each (name, &binary->needed) {
        const char *suffix = str_starts(*name, "libcudart") ? strstr(*name, ".so.") : NULL;
        if (suffix)
            return release_number(suffix + strlen(".so."));
    }
    return entries->len ? fatbin_entry_release(&entries->at[0]) : 0;
}

static void raise_cuda(SystemNeeds *needs, unsigned release, const char *reason, const char *file)
{
    if (release <= needs->cuda)
        return;
    needs->cuda = release;
    needs->cuda_reason = (SystemNeed){reason, file};
}

/* Since CUDA 11, any driver of a major version runs all of its runtimes and machine code. */
static void add_runtime(Arena *arena, SystemNeeds *needs, unsigned release, const char *file)
{
    enum { FIRST_COMPATIBLE = 11000 };
    const unsigned oldest = release < FIRST_COMPATIBLE ? release : release / 1000 * 1000;
    if (oldest > needs->cuda)
        raise_cuda(needs, oldest, str_format(arena, "CUDA %u", release / 1000), file);
}

/* If there is only PTX for a GPU, the driver must be new enough to compile that PTX. */
static void add_ptx(Arena *arena, SystemNeeds *needs, const FatbinEntry *ptx,
                    const FatbinEntries *architectures, const char *file)
{
    const unsigned release = fatbin_entry_release(ptx);
    if (release <= needs->cuda)
        return;
    vec_each (entry, architectures)
        if (entry->kind == DEVICE_CUBIN && fatbin_entry_runs_on(entry, ptx->arch.sm))
            return;
    raise_cuda(
        needs, release,
        str_format(arena, "PTX of CUDA %s, for sm_%u", release_name(arena, release), ptx->arch.sm),
        file);
}

static void add_device_code(Arena *arena, SystemNeeds *needs, const Binary *binary,
                            const char *file)
{
    Arena *scratch = arena_create();
    FatbinEntries entries = {0};
    Error ignored; /* the check of the device code reports this */
    fatbin_read(scratch, binary, &entries, &ignored);
    FatbinEntries architectures = fatbin_architectures(scratch, &entries);
    add_runtime(arena, needs, cuda_release_of(binary, &entries), file);
    vec_each (entry, &entries)
        if (entry->kind == DEVICE_PTX)
            add_ptx(arena, needs, entry, &architectures, file);
    if (architectures.len) {
        vec_each (entry, &needs->architectures)
            vec_push(scratch, &architectures, *entry);
        needs->architectures = fatbin_architectures(arena, &architectures);
    }
    arena_destroy(scratch);
}

/* The per-thread variant (_ptsz, _ptds) of a function has the history of the function. */
static void add_driver_function(Arena *arena, SystemNeeds *needs, const char *name,
                                const char *file)
{
    const ApiHistory *history = api_history(name);
    if (!history && name_matches(name, "*_pt[sd][zs]"))
        history = api_history(str_slice(arena, name, strlen(name) - strlen("_ptsz")));
    if (api_was_added(history) && str_eq(history->library, "cuda"))
        raise_cuda(needs, release_number(history->first), name, file);
}

void system_needs_add(Arena *arena, SystemNeeds *needs, const Binary *binary, const char *file,
                      const Map *own)
{
    vec_each (need, &binary->version_needs)
        if (is_version_from_system(need, own)) {
            add_version(needs, need->version, file);
            raise_tag(needs, manylinux_for_version(binary->machine, need->version));
        }
    vec_each (name, &binary->needed)
        if (!map_has(own, *name) && !library_is_of_glibc(*name))
            add_library(arena, needs, *name, file);
    if (binary->kind == BINARY_SHARED || binary->kind == BINARY_PROGRAM)
        raise_tag(needs, manylinux_for_machine(binary->machine));
    add_device_code(arena, needs, binary, file);
    vec_each (symbol, &binary->symbols) {
        raise_tag(needs, manylinux_for_import(binary, symbol, own));
        if (symbol_is_strong_reference(symbol) && str_starts(symbol->name, "cu"))
            add_driver_function(arena, needs, symbol->name, file);
    }
}

void system_needs_raise(SystemNeeds *highest, const SystemNeeds *needs)
{
    array_each (version, needs->newest)
        if (version->name)
            add_version(highest, version->name, version->file);
    raise_cuda(highest, needs->cuda, needs->cuda_reason.name, needs->cuda_reason.file);
}

/* Reports */

static const char *glibc_release(const SystemNeeds *needs)
{
    const char *version = needs->newest[FAMILY_GLIBC].name;
    return version ? version_node_number(version, "GLIBC") : NULL;
}

json_t *system_needs_json(const Report *report, const SystemNeeds *needs, json_t *object)
{
    const Strings gpus = fatbin_architecture_names(report->arena, &needs->architectures);
    const unsigned driver = driver_for_release(needs->cuda);
    Strings libraries = {0};
    vec_each (library, &needs->libraries)
        vec_push(report->arena, &libraries, library->name);
    strings_sort_unique(&libraries);
    json_object_set_new(object, "glibc", report_json_text(report, glibc_release(needs)));
    json_object_set_new(object, "libstdcxx",
                        report_json_text(report, needs->newest[FAMILY_GLIBCXX].name));
    json_object_set_new(object, "driver", driver ? json_integer(driver) : json_null());
    json_object_set_new(object, "libraries", report_json_texts(report, &libraries));
    json_object_set_new(object, "gpus", report_json_texts(report, &gpus));
    return object;
}

const char *system_needs_text(Arena *arena, const SystemNeeds *needs)
{
    const Strings gpus = fatbin_architecture_names(arena, &needs->architectures);
    const char *libstdcxx = needs->newest[FAMILY_GLIBCXX].name;
    const unsigned driver = driver_for_release(needs->cuda);
    Strings parts = {0};
    if (glibc_release(needs))
        vec_push(arena, &parts, str_format(arena, "glibc %s", glibc_release(needs)));
    if (libstdcxx)
        vec_push(arena, &parts, str_format(arena, "libstdc++ with %s", libstdcxx));
    if (driver)
        vec_push(arena, &parts,
                 str_format(arena, "driver %u (%s)", driver, needs->cuda_reason.name));
    if (gpus.len)
        vec_push(arena, &parts, str_format(arena, "GPUs %s", strings_join(arena, &gpus, " ")));
    return strings_join(arena, &parts, ", ");
}
