/*
 * The device link. Host symbol tables mislead here: the caller of a __device__ function has no
 * entry for it, and its definer has a host one. So the cubins inside the objects are read.
 */
#include "diagnose/rules/rules.h"

#include "base/path.h"
#include "binary/fatbin.h"
#include "diagnose/history.h"

enum { MOST_OBJECTS_LISTED = 12 };

struct DeviceCode {
    bool is_read;
    Binaries cubins, cubins_at_hand; /* one for each object that has relocatable code */
    Map owners;                      /* the path of one at hand -> the object or archive */
};

DeviceCode *device_code_create(Arena *arena)
{
    return arena_new(arena, DeviceCode);
}

static FatbinEntries entries_of(Arena *arena, const Binary *holder)
{
    FatbinEntries entries = {0};
    Error ignored; /* what cannot be read gets the general advice */
    if (holder->machine.format == FORMAT_ELF && holder->kind == BINARY_OBJECT && !holder->opaque &&
        !name_matches(path_base(holder->path), "libcudadevrt.a* libcudart_static.a*"))
        fatbin_read(arena, holder, &entries, &ignored);
    return entries;
}

static bool add_cubin(Arena *arena, const Binary *holder, Binaries *cubins)
{
    const FatbinEntries entries = entries_of(arena, holder);
    vec_each (entry, &entries) {
        Error ignored; /* another entry may do */
        const Binary *cubin = entry->is_relocatable && entry->kind == DEVICE_CUBIN
                                  ? fatbin_cubin(arena, entry, holder->path, &ignored)
                                  : NULL;
        if (cubin) {
            vec_push(arena, cubins, cubin);
            return true;
        }
    }
    return false;
}

static const DeviceCode *device_code(const Premises *premises)
{
    Arena *arena = premises->arena;
    DeviceCode *code = premises->device_code;
    if (code->is_read)
        return code;
    code->is_read = true;
    vec_each (holder, &premises->holders)
        add_cubin(arena, *holder, &code->cubins);
    vec_each (binary, &premises->evidence->at_hand) {
        if (add_cubin(arena, *binary, &code->cubins_at_hand))
            *map_obtain(arena, &code->owners, (*binary)->path, const Binary *) = *binary;
        vec_each (member, &(*binary)->members)
            if (add_cubin(arena, member, &code->cubins_at_hand))
                *map_obtain(arena, &code->owners, member->path, const Binary *) = *binary;
    }
    return code;
}

static const Binary *first_with(const Binaries *holders, const char *name, bool is_defined)
{
    vec_each (holder, holders) {
        const Symbol *symbol = binary_symbol(*holder, name);
        if (symbol && symbol->is_defined == is_defined)
            return *holder;
    }
    return NULL;
}

/* Why nvlink does not see what HOLDER has a host symbol for. */
static Conclusion closed_to_device_link(const Premises *premises, const Binary *holder,
                                        const Spelling *name)
{
    Arena *arena = premises->arena;
    const char *path = holder->path, *file = site_in(premises, path, NULL, SITE_FILE);
    const char *source = site_in(premises, path, name, SITE_DEFINITION);
    source = source ? source : str_format(arena, "the source of %s", path);
    if (holder->kind == BINARY_SHARED)
        return (Conclusion){
            .why = str_format(
                arena, "%s is a shared library, and device code cannot be linked from one", path),
            .fix.text = str_format(
                arena, "compile %s with nvcc -dc, and link it as an object or a static library",
                source)};
    const FatbinEntries entries = entries_of(arena, holder);
    bool is_relocatable = false;
    vec_each (entry, &entries)
        is_relocatable |= entry->is_relocatable;
    if (entries.len && !is_relocatable)
        return (Conclusion){
            .why = str_format(
                arena,
                "%s was compiled without -rdc=true, so its device code is closed to other files",
                path),
            .fix = {FIX_COMPILE_WITH, .path = file, .words = strings_of(arena, "-rdc=true"),
                    .text = str_format(
                        arena, "compile %s with nvcc -dc (CMake: CUDA_SEPARABLE_COMPILATION)",
                        file ? file : source)}};
    return (Conclusion){
        .why = str_format(arena, "%s defines " THEM " for the host only", path),
        .fix = fix_in_source(
            arena, source,
            str_format(arena, "mark %s __host__ __device__ in %s, and compile that with nvcc -dc%s",
                       name->qualified, source, entries.len ? "" : " -x cu"))};
}

/* A wrong signature or linkage is the same in a cubin as anywhere. */
static Conclusion under_another_name(const Premises *premises, const char *name, const char *user)
{
    static SymbolRule *const rules[] = {rule_hidden, rule_signature, rule_c_linkage};
    Arena *arena = premises->arena;
    Evidence evidence = *premises->evidence;
    evidence.in_scope = device_code(premises)->cubins;
    evidence.at_hand = (Binaries){0};
    UnresolvedSymbol undef = {name, .file = user};
    const Needs needs = needs_gather(arena, &evidence, &(UnresolvedSymbols){&undef, 1, 0});
    const Premises of_cubins = premises_of(arena, &evidence);
    Conclusion conclusion = {0};
    for (size_t i = 0; i < COUNT_OF(rules) && !conclusion.why; i++)
        conclusion = rules[i](&of_cubins, needs.at);
    conclusion.provider = NULL; /* a cubin, which does not outlive the call */
    return conclusion;
}

static Conclusion not_linked(const Premises *premises, const Diagnostic *diagnostic,
                             const Spelling *name)
{
    Arena *arena = premises->arena;
    const DeviceCode *code = device_code(premises);
    const Binary *cubin = first_with(&code->cubins_at_hand, name->raw, true);
    const Binary *owner = cubin ? *(const Binary **)map_get(&code->owners, cubin->path) : NULL;
    if (owner)
        return (Conclusion){
            .why = str_format(arena, "%s has the device code, and is not linked", owner->path),
            .fix = {FIX_ADD_OBJECT, .path = owner->path},
            .provider = owner};
    if (!diagnostic->found)
        return NO_CONCLUSION;
    if (premises->evidence->is_predicted)
        return (Conclusion){.why = str_format(arena,
                                              "%s defines " THEM ", and is not in the device link",
                                              diagnostic->found),
                            .fix = {FIX_ADD_SOURCE, .path = diagnostic->found}};
    return (Conclusion){
        .why = str_format(
            arena, "%s defines " THEM ", and the device link has no such code from that file",
            diagnostic->found),
        .fix.text = str_format(
            arena,
            "compile %s with nvcc -dc, and link its object; there, %s must be __device__ and not inline",
            diagnostic->found, name->qualified)};
}

static Strings architectures_of(Arena *arena, const Binary *holder)
{
    const FatbinEntries entries = entries_of(arena, holder);
    Strings names = {0};
    vec_each (entry, &entries)
        if (entry->is_relocatable)
            strings_add_once(arena, &names, fatbin_entry_name(arena, entry));
    return names;
}

/* From an archive, nvlink silently leaves out a member that has no code for the GPU. */
static Conclusion for_another_gpu(const Premises *premises, const Diagnostic *diagnostic,
                                  const Binary *user, const Binary *definer)
{
    Arena *arena = premises->arena;
    const Strings wanted = architectures_of(arena, user),
                  offered = architectures_of(arena, definer);
    bool lacks_one = false;
    vec_each (name, &wanted)
        lacks_one |= str_starts(*name, "sm_") && !strings_contain(&offered, *name);
    if (!lacks_one)
        return NO_CONCLUSION;
    const char *source = site_in(premises, definer->path, NULL, SITE_FILE);
    return (Conclusion){CAUSE_GPU_ARCHITECTURE,
                        "the device linker finds no definition for this GPU",
                        str_format(arena, "%s defines " THEM " for %s, and %s is built for %s",
                                   definer->path, strings_join(arena, &offered, " "), user->path,
                                   strings_join(arena, &wanted, " ")),
                        .fix.text = str_format(
                            arena, "compile %s with the same -arch or -gencode flags as the link",
                            source ? source : str_format(arena, "the source of %s", definer->path)),
                        .symbol = diagnostic->subject,
                        .file = user->path};
}

static Conclusion from_the_binaries(const Premises *premises, const Diagnostic *diagnostic,
                                    const Spelling *name)
{
    const Binaries *cubins = &device_code(premises)->cubins;
    if (cuda_library_of_symbol(name->qualified))
        return NO_CONCLUSION;
    const Binary *cubin = first_with(cubins, name->raw, false);
    const Binary *user = cubin ? holder_called(premises, cubin->path) : NULL;
    const Binary *offer = first_with(cubins, name->raw, true);
    if (offer)
        return user ? for_another_gpu(premises, diagnostic, user,
                                      holder_called(premises, offer->path))
                    : NO_CONCLUSION;
    const Binary *definer = first_with(&premises->holders, name->raw, true);
    Conclusion conclusion =
        definer ? closed_to_device_link(premises, definer, name)
                : under_another_name(premises, name->raw, user ? user->path : diagnostic->file);
    if (!conclusion.why)
        conclusion = not_linked(premises, diagnostic, name);
    conclusion.cause = CAUSE_DEVICE_SYMBOL;
    conclusion.message = "the device linker finds no definition";
    conclusion.key = conclusion.why;
    conclusion.symbol = diagnostic->subject;
    conclusion.file = user ? user->path : NULL;
    return conclusion;
}

Conclusion rule_for_undefined_device(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const Spelling spelling = spelling_of(arena, diagnostic->subject);
    const char *name = spelling.qualified;
    Conclusion conclusion = premises->has_binaries && *name
                                ? from_the_binaries(premises, diagnostic, &spelling)
                                : NO_CONCLUSION;
    if (conclusion.why)
        return conclusion;
    conclusion = (Conclusion){
        CAUSE_DEVICE_SYMBOL, "device code uses what no relocatable device code defines",
        "the device linker sees only objects and static libraries compiled with -dc",
        .fix = {FIX_COMPILE_WITH,
                .path = premises->evidence->is_predicted ? diagnostic->file : NULL,
                .words = strings_of(arena, "-rdc=true"),
                .text = "compile the files that define and use it with nvcc -rdc=true (CMake: "
                        "CUDA_SEPARABLE_COMPILATION), and link them together"},
        .symbol = diagnostic->subject};
    if (!*name) {
        conclusion.message = "device code launches a kernel";
        conclusion.why = "only relocatable device code can do that";
        conclusion.symbol = NULL;
        conclusion.fix.text =
            "compile with nvcc -rdc=true (CMake: CUDA_SEPARABLE_COMPILATION), and link with -lcudadevrt";
    } else if (name_matches(name, "cublas[A-Z]*")) {
        conclusion.cause = CAUSE_REMOVED_API;
        conclusion.message = "device code calls cuBLAS";
        conclusion.why = "the toolkit no longer has libcublas_device";
        conclusion.fix = (Fix){.text = library_change("cublas_device")->advice};
    } else if (name_matches(name,
                            "__cudaCDP* cudaLaunchDevice* cudaGetParameterBuffer* cudaCGGet*") ||
               library_of_symbol(name) == library_named("cudart")) {
        conclusion.message = "device code calls the CUDA runtime";
        conclusion.why = "launches and runtime calls on the device are in libcudadevrt";
        conclusion.fix.text = "compile with nvcc -rdc=true, and link with -lcudadevrt";
    } else if (name_matches(name, "nvshmem*")) {
        conclusion.other_fix.text =
            "add NVSHMEM's static device library (-lnvshmem_device) to the device link";
    } else {
        conclusion.other_fix.text =
            "if that is done: build every object and archive anew, with the same -arch or -gencode "
            "flags as the link; one from an earlier or interrupted build may lack the code";
    }
    return conclusion;
}

static const char *compiled_architectures(const Premises *premises)
{
    Arena *arena = premises->arena;
    Strings details = {0};
    for (size_t i = 0; i < premises->holders.len && details.len < MOST_OBJECTS_LISTED; i++) {
        const Strings names = architectures_of(arena, premises->holders.at[i]);
        if (names.len)
            vec_push(arena, &details,
                     str_format(arena, "%s has %s", premises->holders.at[i]->path,
                                strings_join(arena, &names, " ")));
    }
    return details.len ? strings_join(arena, &details, NEXT_DETAIL) : NULL;
}

Conclusion rule_for_gpu_mismatch(const Premises *premises, const Diagnostic *diagnostic)
{
    const char *compiled = compiled_architectures(premises);
    return (Conclusion){
        CAUSE_GPU_ARCHITECTURE,
        str_format(premises->arena, "objects have no device code for %s", diagnostic->other),
        "the device link asks for another architecture than the compiles did",
        compiled ? compiled : diagnostic->subject,
        .fix.text = "give every compile and the link the same -arch or -gencode flags"};
}

Conclusion rule_for_device_release(const Premises *premises, const Diagnostic *diagnostic)
{
    (void)premises;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH, "the device link mixes CUDA releases",
        "nvlink cannot read device code from a newer toolkit or another ABI", diagnostic->subject,
        .fix.text =
            "compile and link with one toolkit's nvcc, and take other toolkits out of -L and LIBRARY_PATH"};
}

/* Since glibc 2.34 these archives are empty, and the nvlink of CUDA 11 takes that for a failure. */
Conclusion rule_for_no_device_input(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *path = diagnostic->subject;
    if (!str_among(path_base(path), "libpthread.a librt.a libdl.a libutil.a libanl.a"))
        return rule_for_no_input(premises, diagnostic);
    const char *flag = str_format(arena, "-l%s", library_name_of_file(arena, path));
    return (Conclusion){
        CAUSE_BAD_FLAG,
        "nvlink cannot open glibc's empty archives by their path",
        "since glibc 2.34 they have no members, which older releases of nvlink refuse",
        path,
        .fix = {FIX_REPLACE_INPUT, .name = path, .words = strings_of(arena, flag)},
        .other_fix.text =
            "or use a newer toolkit or CMake; in CMake, the path often comes from FindOpenMP, FindMPI or find_library"};
}
