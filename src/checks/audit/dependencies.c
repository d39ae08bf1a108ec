#include "checks/audit/dependencies.h"

#include "base/path.h"
#include "checks/audit/findings.h"
#include "checks/audit/python.h"
#include "diagnose/installers.h"
#include "diagnose/libraries.h"
#include "diagnose/suppliers.h"
#include "package/manylinux.h"

/* The required dependencies of the packages, less the packages themselves. Each name comes once. */
static const Map *unseen_requirements(Audit *audit)
{
    Arena *arena = audit->arena;
    const bool is_known = map_has(&audit->done, "unseen");
    Map *unseen = map_obtain(arena, &audit->done, "unseen", Map), in_view = {0};
    if (is_known || !audit->installation)
        return unseen;
    vec_each (package, &audit->installation->packages)
        map_add(arena, &in_view, distribution_key(arena, (*package)->distribution.name));
    vec_each (package, &audit->installation->packages)
        vec_each (requirement, &(*package)->distribution.requirements)
            if (!requirement->is_optional && (!map_has(&in_view, requirement->name) ||
                                              strchr(requirement->spec, '['))) /* extras */
                map_put(arena, unseen, requirement->name, requirement);
    return unseen;
}

static const Requirement *unseen_supplier(Audit *audit, const char *name)
{
    if (!audit->installation || map_has(&audit->suppliers, name))
        return map_get(&audit->suppliers, name);
    void *supplier = NULL;
    vec_each (entry, &unseen_requirements(audit)->entries)
        if (!supplier && requirement_brings(audit->arena, entry->value, name))
            supplier = entry->value;
    map_put(audit->arena, &audit->suppliers, name, supplier);
    return supplier;
}

/* A tag declares a dependency on the system's own libraries. */
static bool has_manylinux_wheel(const Audit *audit)
{
    vec_each (package, &audit->installation->packages)
        if ((*package)->distribution.manylinux)
            return true;
    return false;
}

/* A sysroot is the very system that is meant. */
bool is_stand_in(Audit *audit, const Module *library)
{
    const char *name = module_name(library);
    return audit->installation && !library->is_in_tree && !*audit->root->sysroot &&
           (unseen_supplier(audit, name) ||
            (manylinux_for_library(name) != MANYLINUX_NONE && has_manylinux_wheel(audit)));
}

void dependencies_note_stand_in(Audit *audit, const Module *needer, const Module *library)
{
    Arena *arena = audit->arena;
    findings_add(
        audit, needer, library->path,
        (Finding){
            .severity = SEVERITY_NOTE,
            .cause = CAUSE_VERSION_MISMATCH,
            .message = str_format(arena, "it needs another %s than this machine has",
                                  module_name(library)),
            .why =
                "its package declares that dependency, so what it takes from there is not checked"});
}

/* Missing libraries */

static Finding about(Audit *audit, const MissingLibrary *missing, Severity severity,
                     const char *why)
{
    return (Finding){.severity = severity,
                     .cause = CAUSE_NOT_INSTALLED,
                     .fails_at = severity == SEVERITY_NOTE ? STAGE_NONE : STAGE_LOAD,
                     .message = str_format(audit->arena, "%s loads only where %s is installed",
                                           title_of(audit->arena, missing->needer), missing->name),
                     .why = why};
}

static void add(Audit *audit, const MissingLibrary *missing, Finding finding, const char *fix)
{
    finding.fixes = fixes_in_words(audit->arena, fix);
    findings_add_between(audit, missing->needer, (LibraryAtFault){.has_own_fix = true},
                         str_format(audit->arena, "%s %s", missing->name, finding.why), finding);
}

static void note_declared(Audit *audit, const MissingLibrary *missing, const Requirement *supplier)
{
    const char *why =
        str_format(audit->arena, "the dependency %s brings it, and is not in view", supplier->spec);
    add(audit, missing, about(audit, missing, SEVERITY_NOTE, why),
        "to check what it takes from there, audit the packages together");
}

static void warn_of_optional(Audit *audit, const MissingLibrary *missing, const Distribution *owner,
                             const Requirement *optional)
{
    Arena *arena = audit->arena;
    const char *supplier = library_supplier(arena, owner->format, missing->name);
    const Requirement wanted =
        optional && (optional->extra || !supplier || owner->format > PACKAGE_CONDA)
            ? *optional
            : (Requirement){.spec = supplier};
    const char *why =
        optional
            ? str_format(arena, "%s has it as an optional dependency, %s", owner->name,
                         optional->spec)
            : str_format(arena, "it is a part of %s that the rest can do without", owner->name);
    add(audit, missing, about(audit, missing, SEVERITY_WARNING, why),
        wanted.spec ? str_format(arena, "if you need that part: %s",
                                 installer_command(arena, owner, &wanted))
                    : str_format(arena, "if you need that part, install %s", missing->name));
}

static bool has_other_binaries(const Audit *audit, const Module *subject, const Distribution *owner)
{
    vec_each (file, &audit->files)
        if (*file != subject && owner_of(audit, *file) == owner)
            return true;
    return false;
}

/* Wheels and conda packages ship a plugin for each MPI or network, and declare none of them. */
static bool is_optional_part(Audit *audit, const Image *image, const Distribution *owner,
                             const char *library)
{
    Arena *arena = audit->arena;
    const Module *subject = image->subject;
    if (subject->is_runnable || owner->format > PACKAGE_CONDA || !library_is_add_on(library))
        return false;
    if (python_opens(audit, image))
        return python_loading(audit, subject) && has_other_binaries(audit, subject, owner);
    return (owner->format == PACKAGE_WHEEL || !module_is_library(arena, subject) ||
            module_is_below_library_folder(arena, subject)) &&
           has_other_binaries(audit, subject, owner);
}

/* Of a wheel's, most are Python alone. One whose folder is on the run path is not. */
static bool is_on_run_path(Arena *arena, const Requirement *requirement, const Module *needer)
{
    const Strings folders =
        str_split(arena, run_path_of(needer->binary) ? run_path_of(needer->binary) : "", "/:");
    vec_each (folder, &folders)
        if (str_eq(distribution_key(arena, str_replace(arena, *folder, ".libs", "")),
                   requirement->name))
            return true;
    return false;
}

/* A dependency that is not in view, and of which we cannot tell what it brings. */
static const Requirement *possible_supplier(Audit *audit, const Distribution *owner,
                                            const MissingLibrary *missing)
{
    vec_each (requirement, &owner->requirements)
        if (map_has(unseen_requirements(audit), requirement->name) &&
            !requirement_is_known(requirement) &&
            (owner->format != PACKAGE_WHEEL ||
             is_on_run_path(audit->arena, requirement, missing->needer)))
            return requirement;
    return NULL;
}

static bool report_possible(Audit *audit, const MissingLibrary *missing, const Distribution *owner)
{
    const Requirement *possible = possible_supplier(audit, owner, missing);
    if (possible && owner->format == PACKAGE_WHEEL) {
        note_declared(audit, missing, possible);
        return true;
    }
    if (!possible || library_supplier(audit->arena, PACKAGE_CONDA, missing->name))
        return false;
    Finding finding =
        about(audit, missing, SEVERITY_WARNING,
              str_format(audit->arena,
                         "no dependency of %s is known to bring it, though one such as %s may",
                         owner->name, possible->spec));
    finding.certainty = CERTAINTY_LIKELY;
    add(audit, missing, finding, "declare the package that has it, or audit the packages together");
    return true;
}

bool dependencies_report_missing(Audit *audit, const Image *image, const MissingLibrary *missing)
{
    const Distribution *owner =
        missing->kind == MISSING_ABSENT ? owner_of(audit, image->subject) : NULL;
    if (!owner)
        return false;
    const Requirement *unseen = owner->is_installed ? NULL : unseen_supplier(audit, missing->name);
    const Requirement *own = requirement_for(audit->arena, owner, missing->name);
    if (unseen)
        note_declared(audit, missing, unseen);
    else if (own ? own->is_optional : is_optional_part(audit, image, owner, missing->name))
        warn_of_optional(audit, missing, owner, own);
    else
        return report_possible(audit, missing, owner);
    return true;
}

/* Symbols */

bool dependencies_bring_all(Audit *audit, const Image *image)
{
    vec_each (missing, &image->missing)
        if (!is_absent_driver(missing) &&
            !(missing->kind == MISSING_ABSENT && !map_has(&audit->by_name, missing->name) &&
              unseen_supplier(audit, missing->name)))
            return false;
    return true;
}

/* Only of CUDA's libraries do we know what their names look like, and what they load in turn. */
static bool may_define(Arena *arena, const char *library, const char *symbol)
{
    const char *name = library_name_of_file(arena, library);
    const KnownLibrary *known = name ? library_named(name) : NULL;
    return !known || known->kind != LIBRARY_TOOLKIT || library_of_symbol(symbol) ||
           name_matches(symbol + strspn(symbol, "_"), "cu* nv* nccl* npp* Z*");
}

/* What a compiler's runtime lacks shows by its version node. */
static bool is_named_as_its_own(Arena *arena, const Module *library, const Symbol *symbol)
{
    const char *file = module_name(library), *name = library_name_of_file(arena, file);
    const KnownLibrary *known = name ? library_named(name) : NULL;
    if (library_is_runtime(file))
        return false;
    return (known ? known == library_of_symbol(symbol->name) : str_starts(symbol->name, "_Z")) ||
           module_exports_namespace(library, symbol->name);
}

bool dependencies_may_define(Audit *audit, const Image *image, const Occurrence *reference)
{
    const Symbol *symbol = reference->symbol;
    if (!audit->installation)
        return false;
    vec_each (missing, &image->missing)
        if (!is_absent_driver(missing) && may_define(audit->arena, missing->name, symbol->name))
            return true;
    vec_each (name, &reference->module->binary->needed) {
        const Module *library = image_find(image, *name);
        if (library && is_stand_in(audit, library) &&
            is_named_as_its_own(audit->arena, library, symbol)) {
            dependencies_note_stand_in(audit, reference->module, library);
            return true;
        }
    }
    return false;
}
