/*
 * Rules for the errors of nvlink, the device linker. Host symbol tables are misleading here: the
 * caller of a __device__ function has no entry for it, and the file that defines it has a host
 * symbol. So these rules read the cubins inside the objects.
 */
#include "base/path.h"
#include "binary/fatbin.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/definitions.h"
#include "diagnose/rules/tables.h"

enum { MAX_OBJECTS_LISTED = 12 };

static FatbinEntries entries_of(Arena *arena, const Binary *object)
{
    FatbinEntries entries = {0};
    Error ignored; /* an unreadable file gets the general advice */
    if (object->machine.format == FORMAT_ELF && object->kind == BINARY_OBJECT && !object->opaque &&
        !name_matches(path_base(object->path), "libcudadevrt.a* libcudart_static.a*"))
        fatbin_read(arena, object, &entries, &ignored);
    return entries;
}

/* Adds the first relocatable cubin of the object to CUBINS. Returns false if it has none. */
static bool add_cubin(Arena *arena, const Binary *object, Binaries *cubins)
{
    const FatbinEntries entries = entries_of(arena, object);
    vec_each (entry, &entries) {
        Error ignored; /* another entry may be readable */
        if (!entry->is_relocatable || entry->kind != DEVICE_CUBIN)
            continue;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no list has a null holder */
        const Binary *cubin = fatbin_cubin(arena, entry, object->path, &ignored);
        if (cubin) {
            vec_push(arena, cubins, cubin);
            return true;
        }
    }
    return false;
}

static const DeviceCode *device_code(const RuleContext *context)
{
    Arena *arena = context->arena;
    DeviceCode *code = context->device_code;
    if (code->is_read)
        return code;
    code->is_read = true;
    vec_each (object, &context->objects)
        add_cubin(arena, *object, &code->cubins);
    vec_each (binary, &context->evidence->out_of_scope) {
        if (add_cubin(arena, *binary, &code->cubins_out_of_scope))
            *map_obtain(arena, &code->owners, (*binary)->path, const Binary *) = *binary;
        vec_each (member, &(*binary)->members)
            if (add_cubin(arena, member, &code->cubins_out_of_scope))
                *map_obtain(arena, &code->owners, member->path, const Binary *) = *binary;
    }
    return code;
}

static const Binary *first_with(const Binaries *objects, const char *name, bool is_defined)
{
    vec_each (object, objects) {
        const Symbol *symbol = binary_symbol(*object, name);
        if (symbol && symbol->is_defined == is_defined)
            return *object;
    }
    return NULL;
}

/* Explains why nvlink cannot use a function for which the file has a host symbol. */
static Conclusion not_visible_to_nvlink(const RuleContext *context, const Fault *fault,
                                        const Binary *object, const SymbolName *name)
{
    Arena *arena = context->arena;
    const char *path = object->path, *file = site_in(context, path, NULL, SITE_FILE);
    const char *source = site_in(context, path, name, SITE_DEFINITION);
    source = source ? source : str_format(arena, "the source of %s", path);
    if (object->kind == BINARY_SHARED)
        return (Conclusion){
            .why = str_format(
                arena, "%s is a shared library, and device code cannot be linked from one", path),
            .fix.text = str_format(
                arena, "compile %s with nvcc -dc, and link it as an object or a static library",
                source)};
    const FatbinEntries entries = entries_of(arena, object);
    bool is_relocatable = false;
    vec_each (entry, &entries)
        is_relocatable |= entry->is_relocatable;
    if (entries.len && !is_relocatable)
        return (Conclusion){
            .why = str_format(
                arena,
                "%s was compiled without -rdc=true, so other files cannot call its device code",
                path),
            .fix = {FIX_COMPILE_WITH, .path = file, .words = strings_of(arena, "-rdc=true"),
                    .text = str_format(
                        arena, "compile %s with nvcc -dc (CMake: CUDA_SEPARABLE_COMPILATION)",
                        file ? file : source)}};
    return (Conclusion){
        .why = str_format(arena, "%s defines %s for the host only", path, fault->them),
        .fix = fix_in_source(
            arena, source,
            str_format(arena, "mark %s __host__ __device__ in %s, and compile that with nvcc -dc%s",
                       name->qualified, source, entries.len ? "" : " -x cu"))};
}

/*
 * A wrong signature or linkage looks the same in a cubin as in a host object. So this runs the
 * rules for undefined symbols again, with the cubins as the files in scope.
 */
static Conclusion under_another_name(const RuleContext *context, const Fault *fault,
                                     const char *name, const char *referrer)
{
    Arena *arena = context->arena;
    Evidence evidence = *context->evidence;
    evidence.in_scope = device_code(context)->cubins;
    evidence.out_of_scope = (Binaries){0};
    UnresolvedSymbol undef = {name, .file = referrer};
    Fault symbol = *faults_of_symbols(arena, &evidence, &(UnresolvedSymbols){&undef, 1, 0}).at;
    symbol.them = fault->them;
    symbol.names = fault->names;
    const RuleContext of_cubins = rule_context_of(arena, &evidence);
    Conclusion conclusion = context->run_all_rules(&of_cubins, &symbol);
    if (!conclusion.provider || conclusion.cause == CAUSE_LIBRARY_ORDER)
        return NO_CONCLUSION;
    conclusion.provider = NULL; /* a cubin is freed when the diagnosis returns */
    return conclusion;
}

static Conclusion not_linked(const RuleContext *context, const Fault *fault, const SymbolName *name)
{
    Arena *arena = context->arena;
    const DeviceCode *code = device_code(context);
    const Binary *cubin = first_with(&code->cubins_out_of_scope, name->raw, true);
    const Binary *owner = cubin ? *(const Binary **)map_get(&code->owners, cubin->path) : NULL;
    if (owner)
        return (Conclusion){
            .why = str_format(arena, "%s has the device code, and is not linked", owner->path),
            .fix = {FIX_ADD_OBJECT, .path = owner->path},
            .provider = owner};
    if (!fault->diagnostic->found)
        return NO_CONCLUSION;
    if (context->evidence->is_predicted)
        return (Conclusion){.why = str_format(arena, "%s defines %s, and is not in the device link",
                                              fault->diagnostic->found, fault->them),
                            .fix = {FIX_ADD_SOURCE, .path = fault->diagnostic->found}};
    return (Conclusion){
        .why =
            str_format(arena, "%s defines %s, and the device link has no such code from that file",
                       fault->diagnostic->found, fault->them),
        .fix.text = str_format(
            arena,
            "compile %s with nvcc -dc, and link its object; there, %s must be __device__ and not inline",
            fault->diagnostic->found, name->qualified)};
}

static Strings architectures_of(Arena *arena, const Binary *object)
{
    const FatbinEntries entries = entries_of(arena, object);
    Strings names = {0};
    vec_each (entry, &entries)
        if (entry->is_relocatable)
            strings_add_once(arena, &names, fatbin_entry_name(arena, entry));
    return names;
}

/* nvlink silently skips an archive member that has no code for the requested GPU. */
static Conclusion for_another_gpu(const RuleContext *context, const Fault *fault,
                                  const Binary *referrer, const Binary *definer)
{
    Arena *arena = context->arena;
    const Strings wanted = architectures_of(arena, referrer),
                  offered = architectures_of(arena, definer);
    bool lacks_one = false;
    vec_each (name, &wanted)
        lacks_one |= str_starts(*name, "sm_") && !strings_contain(&offered, *name);
    if (!lacks_one)
        return NO_CONCLUSION;
    const char *source = site_in(context, definer->path, NULL, SITE_FILE);
    return (Conclusion){CAUSE_GPU_ARCHITECTURE,
                        "the device linker finds no definition for this GPU",
                        str_format(arena, "%s defines %s for %s, and %s is built for %s",
                                   definer->path, fault->them, strings_join(arena, &offered, " "),
                                   referrer->path, strings_join(arena, &wanted, " ")),
                        .fix.text = str_format(
                            arena, "compile %s with the same -arch or -gencode flags as the link",
                            source ? source : str_format(arena, "the source of %s", definer->path)),
                        .symbol = fault->subject,
                        .file = referrer->path};
}

static Conclusion from_the_binaries(const RuleContext *context, const Fault *fault,
                                    const SymbolName *name)
{
    const Binaries *cubins = &device_code(context)->cubins;
    if (cuda_library_of_symbol(name->qualified))
        return NO_CONCLUSION;
    const Binary *cubin = first_with(cubins, name->raw, false);
    const Binary *referrer = cubin ? object_named(context, cubin->path) : NULL;
    const Binary *defining_cubin = first_with(cubins, name->raw, true);
    if (defining_cubin)
        return referrer ? for_another_gpu(context, fault, referrer,
                                          object_named(context, defining_cubin->path))
                        : NO_CONCLUSION;
    const Binary *definer = first_with(&context->objects, name->raw, true);
    Conclusion conclusion = definer ? not_visible_to_nvlink(context, fault, definer, name)
                                    : under_another_name(context, fault, name->raw,
                                                         referrer ? referrer->path : fault->file);
    if (!conclusion.why)
        conclusion = not_linked(context, fault, name);
    conclusion.cause = CAUSE_DEVICE_SYMBOL;
    conclusion.message = "the device linker finds no definition";
    conclusion.key = conclusion.why;
    conclusion.symbol = fault->subject;
    conclusion.file = referrer ? referrer->path : NULL;
    return conclusion;
}

static Conclusion rule_undefined_device_symbol(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const SymbolName spelling = parse_symbol_name(arena, fault->subject);
    const char *name = spelling.qualified;
    Conclusion conclusion = context->has_binaries && *name
                                ? from_the_binaries(context, fault, &spelling)
                                : NO_CONCLUSION;
    if (conclusion.why)
        return conclusion;
    conclusion = (Conclusion){
        CAUSE_DEVICE_SYMBOL, "device code uses a symbol that no relocatable device code defines",
        "the device linker sees only objects and static libraries compiled with -dc",
        .fix = {FIX_COMPILE_WITH, .path = context->evidence->is_predicted ? fault->file : NULL,
                .words = strings_of(arena, "-rdc=true"),
                .text = "compile the files that define and use it with nvcc -rdc=true (CMake: "
                        "CUDA_SEPARABLE_COMPILATION), and link them together"},
        .symbol = fault->subject};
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
            "if you already do: rebuild every object and archive, with the same -arch or -gencode "
            "flags as the link; one from an earlier or interrupted build may lack the code";
    }
    return conclusion;
}

static Strings compiled_architectures(const RuleContext *context)
{
    Arena *arena = context->arena;
    Strings details = {0};
    for (size_t i = 0; i < context->objects.len && details.len < MAX_OBJECTS_LISTED; i++) {
        const Strings names = architectures_of(arena, context->objects.at[i]);
        if (names.len)
            vec_push(arena, &details,
                     str_format(arena, "%s has %s", context->objects.at[i]->path,
                                strings_join(arena, &names, " ")));
    }
    return details;
}

static Conclusion rule_device_architecture_mismatch(const RuleContext *context, const Fault *fault)
{
    const Strings compiled = compiled_architectures(context);
    return (Conclusion){
        CAUSE_GPU_ARCHITECTURE,
        str_format(context->arena, "objects have no device code for %s", fault->diagnostic->other),
        "the device link and the compiles are for different architectures",
        compiled.len ? NULL : fault->subject,
        compiled,
        .fix.text = "give every compile and the link the same -arch or -gencode flags"};
}

static Conclusion rule_device_toolkit_mismatch(const RuleContext *context, const Fault *fault)
{
    (void)context;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH, "the device link mixes CUDA releases",
        "nvlink cannot read device code from a newer toolkit or another ABI", fault->subject,
        .fix.text =
            "compile and link with one toolkit's nvcc, and take other toolkits out of -L and LIBRARY_PATH"};
}

static const Rule rules[] = {
    RULE(UNDEFINED_DEVICE, rule_undefined_device_symbol, DEFAULT, ALWAYS),
    RULE(GPU_MISMATCH, rule_device_architecture_mismatch, DEFAULT, ALWAYS),
    RULE(DEVICE_RELEASE, rule_device_toolkit_mismatch, DEFAULT, ALWAYS),
};

const RuleTable device_rules = RULE_TABLE(rules);
