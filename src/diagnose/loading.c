/* Turns the results of the loader's model into faults, for the rules in rules/loader.c. */
#include "diagnose/loading.h"

#include "base/path.h"
#include "diagnose/groups.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/load_fault.h"

bool is_absent_driver(const MissingLibrary *missing)
{
    return (missing->kind == MISSING_ABSENT || missing->kind == MISSING_FOREIGN) &&
           library_is_driver(missing->name);
}

size_t count_missing_libraries(const Image *image)
{
    size_t count = 0;
    vec_each (missing, &image->missing)
        count += !is_absent_driver(missing);
    return count;
}

static bool is_from_driver(Arena *arena, const char *file, const char *symbol)
{
    const char *name = library_name_of_file(arena, file);
    const KnownLibrary *driver = library_named(name), *owner = library_of_symbol(symbol);
    if (owner)
        return owner == driver;
    if (str_eq(name, "cuda")) /* the function may be newer than the tables */
        return name_matches(symbol, "cu[A-Z]* cudbg*");
    /* For the driver's other libraries there is only a heuristic. */
    return !driver && name_matches(symbol, "*[nN][vV]* cudbg* __cuda* optix* rt[A-Z]*");
}

static bool is_from_absent_driver(Arena *arena, const Image *image, const char *symbol)
{
    for (; image; image = image->host)
        vec_each (missing, &image->missing)
            if (is_absent_driver(missing) && is_from_driver(arena, missing->name, symbol))
                return true;
    return false;
}

void remove_driver_symbols(Arena *arena, BoundImage *bound)
{
    size_t kept = 0;
    vec_each (reference, &bound->unbound)
        if (!is_from_absent_driver(arena, bound->image, reference->symbol->name))
            bound->unbound.at[kept++] = *reference;
    bound->unbound.len = kept;
}

const char *how_loaded(Arena *arena, const Image *image, const Module *library)
{
    if (library == image_program(image) || library == image->subject)
        return str_format(arena, "%s is loaded already", library->shown);
    return str_format(arena, "the loader takes %s, through %s", library->shown,
                      search_dir_source(arena, &image_member(image, library)->found_in));
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    (void)diagnosis;
    const LoadContext *setting = data;
    return (FindingOverrides){setting->message, .when = setting->when};
}

/* FAULT needs its kind, stage, subject and file. Each such kind has a rule that always applies. */
static Finding diagnose_load_fault(LoadContext setting, Fault fault, LoadFault load)
{
    Arena *arena = arena_create();
    const Evidence evidence = {setting.loader->context, .fails_at = fault.fails_at,
                               .describe = describe, .data = &setting};
    const RuleContext context = rule_context_of(arena, &evidence);
    load.loader = setting.loader;
    load.image = setting.image;
    fault.component = setting.component;
    fault.load = &load;
    ConcludedFaults faults = {0};
    conclude_fault(&context, &faults, fault);
    const Finding finding = group_faults(&context, &faults).at[0].finding;
    arena_destroy(arena);
    return finding;
}

Finding diagnose_missing_library(const LoadContext *setting, const LibraryEvidence *evidence)
{
    Arena *arena = setting->loader->arena;
    const MissingLibrary *missing = evidence->missing;
    Finding finding = diagnose_load_fault(
        *setting,
        (Fault){DIAGNOSTIC_NO_NEEDED, STAGE_LOAD, missing->name, .file = missing->needer->shown},
        (LoadFault){.library = missing, evidence->copy, evidence->other_release});
    const Strings places = tried_places_describe(setting->loader->search->root, &missing->tried);
    strings_append(arena, &finding.details, &places);
    /* The unknown program may have the directory in its RPATH, or may load the library itself. */
    if (missing->kind == MISSING_ABSENT && evidence->copy &&
        evidence->is_loaded_by_unknown_program) {
        finding.severity = SEVERITY_WARNING;
        finding.message = str_format(arena, "%s loads only if its user supplies %s",
                                     path_base(missing->needer->shown), missing->name);
    }
    return finding;
}

Finding diagnose_missing_version(const LoadContext *setting, const MissingVersion *missing,
                                 const Strings *lacks)
{
    Arena *arena = setting->loader->arena;
    const Module *needer = missing->needer, *provider = missing->provider;
    Finding finding = diagnose_load_fault(
        *setting,
        (Fault){DIAGNOSTIC_NO_VERSION, STAGE_LOAD, missing->need->version, .file = needer->shown},
        (LoadFault){.version = missing,
                    lacks,
                    provider ? how_loaded(arena, setting->image, provider) : NULL});
    vec_each (symbol, &needer->binary->symbols)
        if (symbol->version_index == missing->need->index)
            vec_push(arena, &finding.references,
                     (Reference){symbol->name, demangle(arena, symbol->name), finding.file, 0});
    return finding;
}

Finding diagnose_misbinding(const LoadContext *setting, const Misbinding *misbinding)
{
    const Symbol *reference = misbinding->reference.symbol;
    const bool is_size =
        reference->is_thread_local == misbinding->definition.symbol->is_thread_local;
    return diagnose_load_fault(
        *setting,
        (Fault){is_size ? DIAGNOSTIC_COPY_TOO_SMALL : DIAGNOSTIC_THREAD_LOCAL, STAGE_CALL,
                reference->name, .file = misbinding->reference.module->shown},
        (LoadFault){.misbinding = misbinding});
}
