#include "checks/audit/dependencies.h"

#include "base/path.h"
#include "base/shell.h"
#include "checks/audit/findings.h"
#include "checks/audit/python.h"
#include "checks/audit/search_filter.h"
#include "diagnose/installers.h"
#include "diagnose/nvidia_packages.h"
#include "diagnose/suppliers.h"
#include "package/install_script.h"

void dependencies_note_substitute(Audit *audit, const Module *needer, const Module *library)
{
    Arena *arena = audit->arena;
    findings_add(
        audit, needer, library->path,
        (Finding){
            .severity = SEVERITY_NOTE,
            .cause = CAUSE_VERSION_MISMATCH,
            .message = str_format(arena, "it needs a different %s from the one on this machine",
                                  module_name(library)),
            .why =
                "its package declares that dependency, so the symbols that it imports from it were not checked"});
}

/* The given packages */

/* Returns another given package of the same format that has LIBRARY, or NULL. */
static const Package *other_package_with(const Audit *audit, const Package *package,
                                         const char *library)
{
    const Modules *same_name = map_get(&audit->by_name, path_base(library));
    for (size_t i = 0; same_name && i < same_name->len; i++) {
        const Package *other = declaring_package(audit, same_name->at[i]);
        if (other && other != package && other->distribution.format == package->distribution.format)
            return other;
    }
    return NULL;
}

/* Optional parts of a package */

/* Returns whether OWNER has a file that loads without LIBRARY, even as an indirect dependency. */
static bool has_part_without(const Audit *audit, const Distribution *owner, const char *library)
{
    vec_each (image, &audit->images) {
        bool needs_it = owner_of(audit, (*image)->subject) != owner;
        for (size_t i = 0; !needs_it && i < (*image)->missing.len; i++)
            needs_it = str_eq((*image)->missing.at[i].name, library);
        if (!needs_it)
            return true;
    }
    return false;
}

/* Accepts a directory such as lib/ucx, or lib/mpich/ucx in a package that bundles UCX. */
static bool lies_among_plugins(Arena *arena, const Module *library)
{
    const char *dir = path_dir(arena, library->location);
    return module_is_below_library_folder(arena, library) ||
           (!folder_is_for_libraries(dir) &&
            folder_is_for_libraries(path_dir(arena, path_dir(arena, dir))));
}

/*
 * Returns whether another file of OWNER seems to dlopen() LIBRARY, as libcufile does with
 * libcufile_rdma, which has the name and location of an ordinary library.
 */
static bool is_opened_by_name(const Audit *audit, const Distribution *owner, const Module *library)
{
    const char *name = module_name(library);
    const char *stem = str_format(audit->arena, "%.*s.so", (int)strcspn(name, "."), name);
    vec_each (file, &audit->files)
        if ((*file)->calls_dlopen && owner_of(audit, *file) == owner &&
            !str_eq(module_name(*file), name) && !module_needs(*file, library) &&
            module_mentions(*file, stem))
            return true;
    return false;
}

/*
 * Unlike a wheel, a conda package can declare an optional library if a channel has a package for
 * it.
 */
static bool could_have_declared(Arena *arena, const Distribution *owner, const char *library)
{
    if (owner->format != PACKAGE_CONDA || owner->is_installed ||
        !library_supplier(arena, PACKAGE_CONDA, library))
        return false;
    vec_each (relation, &owner->relations)
        if (library_is_nvidias(library) &&
            str_among(relation->alternatives.at->name, "cuda-version __cuda"))
            return false;
    return true;
}

/*
 * Returns whether the image's subject is a plugin that the rest of OWNER works without. Wheels and
 * conda packages ship a plugin for each MPI or network, and declare none of those libraries.
 */
static bool is_optional_part(Audit *audit, const Image *image, const Distribution *owner,
                             const char *library)
{
    Arena *arena = audit->arena;
    const Module *subject = image->subject;
    if (subject->is_runnable || owner->format > PACKAGE_CONDA || !library_is_add_on(library) ||
        could_have_declared(arena, owner, library) || !has_part_without(audit, owner, library))
        return false;
    if (python_opens(audit, image))
        return python_loading(audit, subject);
    return !module_is_library(arena, subject) || lies_among_plugins(arena, subject) ||
           is_opened_by_name(audit, owner, subject);
}

/*
 * Returns whether this process could find the library if a dependency with unknown contents had it.
 */
static bool is_within_reach(Audit *audit, const Image *image, const Package *package,
                            const MissingLibrary *missing)
{
    if (package->distribution.format != PACKAGE_WHEEL)
        return clean_machine_reaches(audit, package, image, missing->needer);
    if (has_run_path_to_dependency(audit, image, missing->needer))
        return true;
    return !image->subject->is_runnable &&
           (python_framework_used(image->subject) ||
            (python_loading(audit, image->subject) &&
             !is_optional_part(audit, image, &package->distribution, missing->name)));
}

/*
 * Returns the better supply of the needer's and the subject's package, and sets *PACKAGE to that.
 */
static Supply supply_for(Audit *audit, const Image *image, const MissingLibrary *missing,
                         const Package **package)
{
    const Package *packages[] = {declaring_package(audit, missing->needer),
                                 declaring_package(audit, image->subject)};
    Supply best = {0};
    *package = packages[0];
    for (size_t i = 0; i < COUNT_OF(packages) && missing->kind == MISSING_ABSENT; i++) {
        Supply supply =
            packages[i] ? clean_machine_supply(audit, packages[i], missing->name) : (Supply){0};
        if ((supply.kind == SUPPLY_UNKNOWN &&
             !is_within_reach(audit, image, packages[i], missing)) ||
            (supply.kind == SUPPLY_DECLARED &&
             !clean_machine_reaches(audit, packages[i], image, missing->needer)) ||
            (supply.kind == SUPPLY_BASE && audit->options->sysroot))
            supply = (Supply){0};
        if (supply.kind > best.kind)
            best = supply, *package = packages[i];
    }
    return best;
}

bool dependencies_may_bring(Audit *audit, const Image *image, const MissingLibrary *missing)
{
    const Package *package;
    return !copy_in_tree(audit, image, missing) &&
           supply_for(audit, image, missing, &package).kind >= SUPPLY_UNKNOWN;
}

/* Reports */

static Finding loads_only_with(const Audit *audit, const Module *needer, const char *library,
                               Severity severity, const char *why)
{
    return (Finding){.severity = severity,
                     .cause = CAUSE_NOT_INSTALLED,
                     .fails_at = severity == SEVERITY_NOTE ? STAGE_NONE : STAGE_LOAD,
                     .message = str_format(audit->arena, "%s loads only where %s is installed",
                                           title_of(audit->arena, needer), library),
                     .why = why};
}

static void add(Audit *audit, const Module *needer, const char *library, Finding finding,
                const char *fix)
{
    finding.fixes = manual_fixes(audit->arena, fix);
    findings_add_between(audit, needer, (LibraryAtFault){.has_own_fix = true},
                         str_format(audit->arena, "%s %s", library, finding.why), finding);
}

static void warn_of_open_range(Audit *audit, const Module *needer, const char *library,
                               const Supply *supply)
{
    Arena *arena = audit->arena;
    const char *why = str_format(
        arena, "the dependency %s also allows a later CUDA, whose library has another soname",
        supply->dependency->requirement->text);
    add(audit, needer, library, loads_only_with(audit, needer, library, SEVERITY_WARNING, why),
        "give that dependency an upper bound");
}

static void note_supplied(Audit *audit, const MissingLibrary *missing, const Supply *supply)
{
    const char *why =
        supply->dependency
            ? str_format(audit->arena,
                         "the dependency %s provides it, and is not among the audited packages",
                         supply->dependency->requirement->text)
            : "every system that the package is for has it, and this machine does not";
    add(audit, missing->needer, missing->name,
        loads_only_with(audit, missing->needer, missing->name, SEVERITY_NOTE, why),
        supply->dependency
            ? "to check the symbols that it imports from that library, audit the packages together"
            : "to check the symbols that it imports from that library, install it here or name a --sysroot");
}

/* What could not be checked in one package. */
typedef struct {
    const Package *package;
    Strings libraries, dependencies;
    bool lacks_musl;
} UncheckedPackage;

static UncheckedPackage *unchecked_of(Audit *audit, const Package *package)
{
    UncheckedPackage *unchecked =
        map_obtain(audit->arena, &audit->unchecked_packages, package->path, UncheckedPackage);
    unchecked->package = package;
    return unchecked;
}

static void add_unchecked_library(Audit *audit, const Package *package, const char *library)
{
    UncheckedPackage *unchecked = unchecked_of(audit, package);
    if (strings_contain(&unchecked->libraries, library))
        return;
    const Strings unknowns = clean_machine_unknowns(audit, package, library);
    vec_push(audit->arena, &unchecked->libraries, library);
    strings_append(audit->arena, &unchecked->dependencies, &unknowns);
}

static const char *some_of(const Audit *audit, Strings *names)
{
    enum { MAX_NAMED = 6 };
    strings_sort_unique(names);
    if (names->len <= MAX_NAMED || audit->check->context->verbose)
        return strings_join(audit->arena, names, ", ");
    return str_format(audit->arena, "%s and %zu more",
                      strings_join(audit->arena, &(Strings){names->at, MAX_NAMED - 1, 0}, ", "),
                      names->len - (MAX_NAMED - 1));
}

void dependencies_close(Audit *audit)
{
    vec_each (entry, &audit->unchecked_packages.entries) {
        UncheckedPackage *unchecked = entry->value;
        const char *shown = unchecked->package->shown;
        if (unchecked->lacks_musl)
            report_unchecked(
                audit->check->report, shown,
                "its symbols, since musl is not installed here; install it, or name a --sysroot");
        if (unchecked->libraries.len)
            report_unchecked(
                audit->check->report, shown,
                str_format(
                    audit->arena,
                    "whether a dependency provides %s, since no audited or installed package satisfies %s; audit the packages together",
                    some_of(audit, &unchecked->libraries),
                    some_of(audit, &unchecked->dependencies)));
    }
}

static bool report_supplied(Audit *audit, const Image *image, const MissingLibrary *missing)
{
    const Package *package;
    const Supply supply = supply_for(audit, image, missing, &package);
    if (supply.kind < SUPPLY_UNKNOWN)
        return false;
    if (is_audited_already(audit, missing->needer) || is_file_allowed(audit, missing->needer))
        return true;
    if (supply.kind == SUPPLY_UNKNOWN)
        add_unchecked_library(audit, package, missing->name);
    else if (is_musl_libc(missing->name))
        unchecked_of(audit, package)->lacks_musl = true;
    else if (supply.allows_newer)
        warn_of_open_range(audit, missing->needer, missing->name, &supply);
    else
        note_supplied(audit, missing, &supply);
    return true;
}

/* Returns the optional relation that would supply LIBRARY, or NULL. */
static const Relation *optional_relation(Audit *audit, const Module *subject,
                                         const Distribution *owner, const char *library)
{
    const Package *package = declaring_package(audit, subject);
    const Package *other = package ? other_package_with(audit, package, library) : NULL;
    const Dependency *dependency =
        other ? clean_machine_dependency(audit, package, other, true) : NULL;
    if (package && !dependency)
        dependency = clean_machine_optional_supplier(audit, package, library);
    const Relation *relation =
        dependency ? dependency->declared : relation_providing(audit->arena, owner, library);
    return relation && relation->kind != RELATION_REQUIRES ? relation : NULL;
}

static void warn_of_optional(Audit *audit, const MissingLibrary *missing, const Distribution *owner,
                             const Relation *optional)
{
    Arena *arena = audit->arena;
    const char *supplier = library_supplier(arena, owner->format, missing->name);
    const char *command = optional && optional->kind == RELATION_OPTIONAL
                              ? installer_command(arena, owner, optional)
                          : supplier ? installer_install(arena, owner, supplier)
                                     : NULL;
    const char *why = optional ? str_format(arena, "%s has it as an optional dependency, %s",
                                            owner->name, optional->alternatives.at->text)
                               : str_format(arena, "it is an optional part of %s", owner->name);
    Finding finding = loads_only_with(audit, missing->needer, missing->name, SEVERITY_WARNING, why);
    finding.is_minor = true;
    add(audit, missing->needer, missing->name, finding,
        command ? str_format(arena, "if you need that part: %s", command)
                : str_format(arena, "if you need that part, install %s", missing->name));
}

bool dependencies_report_missing(Audit *audit, const Image *image, const MissingLibrary *missing)
{
    const Distribution *owner =
        missing->kind == MISSING_ABSENT ? owner_of(audit, image->subject) : NULL;
    if (!owner)
        return false;
    if (copy_in_tree(audit, image, missing)) {
        const bool may_be_linked = install_script_may_link(owner, missing->name);
        if (may_be_linked)
            findings_add_unchecked(
                audit, missing->needer,
                str_format(audit->arena,
                           "whether it finds %s depends on the install script, which is not run",
                           missing->name));
        return may_be_linked;
    }
    if (report_supplied(audit, image, missing))
        return true;
    const Package *package;
    const Relation *optional = optional_relation(audit, image->subject, owner, missing->name);
    if (supply_for(audit, image, missing, &package).kind == SUPPLY_OTHER_RELEASE ||
        (package_is_for_system(owner->format) && !has_part_without(audit, owner, missing->name)) ||
        (!optional && (relation_providing(audit->arena, owner, missing->name) ||
                       !is_optional_part(audit, image, owner, missing->name))))
        return false;
    warn_of_optional(audit, missing, owner, optional);
    return true;
}

/* Errors */

static const char *dependency_field(PackageFormat format)
{
    static const char *const fields[] = {[PACKAGE_WHEEL] = "its dependencies",
                                         [PACKAGE_CONDA] = "its run requirements",
                                         [PACKAGE_DEB] = "Depends",
                                         [PACKAGE_RPM] = "Requires"};
    return fields[format];
}

/* Returns a requirement that would supply LIBRARY if its marker were true, or NULL. */
static const Relation *ruled_out_relation(Audit *audit, const Package *package,
                                          const Package *other, const char *library)
{
    Arena *arena = audit->arena;
    const Distribution *own = &package->distribution;
    vec_each (relation, &own->relations)
        if (relation->marker && !strstr(relation->marker, "extra") &&
            (nvidia_supply(arena, own->format, relation->alternatives.at, ANY_CUDA_MAJOR,
                           library) >= NVIDIA_ALLOWS_NEWER ||
             (other &&
              distribution_satisfies(arena, &other->distribution, relation->alternatives.at))))
            return relation;
    return NULL;
}

static const char *how_to_declare(Audit *audit, const Package *package, const Package *other,
                                  const char *library)
{
    Arena *arena = audit->arena;
    const PackageFormat format = package->distribution.format;
    const char *supplier = other                   ? other->distribution.name
                           : format == PACKAGE_DEB ? records_deb_with(&audit->run->records, library)
                           : format == PACKAGE_RPM ? NULL
                                                   : library_supplier(arena, format, library);
    if (supplier)
        return str_format(arena, "add %s to %s", supplier, dependency_field(format));
    return format == PACKAGE_WHEEL
               ? "bundle it with auditwheel repair, or require the wheel that has it"
               : str_format(arena, "add the package that has %s to %s", library,
                            dependency_field(format));
}

void dependencies_explain(Audit *audit, const MissingLibrary *missing, Finding *finding)
{
    Arena *arena = audit->arena;
    const Package *package = declaring_package(audit, missing->needer);
    const char *library = missing->name;
    if (!package || missing->kind != MISSING_ABSENT || strchr(library, '/') ||
        audit->options->sysroot)
        return;
    const Package *other = other_package_with(audit, package, library);
    const Supply supply = clean_machine_supply(audit, package, library);
    const Relation *ruled_out = ruled_out_relation(audit, package, other, library);
    const char *fix = how_to_declare(audit, package, other, library);
    const char *reason =
        str_format(arena, "no dependency of %s provides it", package->distribution.name);
    if (supply.kind == SUPPLY_OTHER_RELEASE) {
        reason = str_format(arena, "the dependency %s is for a release that has another soname",
                            supply.dependency->requirement->text);
        fix = str_format(
            arena,
            "build it against the release that it depends on, or depend on the one that has %s",
            library);
    } else if (ruled_out) {
        reason = str_format(
            arena,
            "the requirement %s does not apply wherever this wheel is installed: its marker is %s",
            ruled_out->alternatives.at->text, ruled_out->marker);
        fix =
            "change that marker so that it is true on the wheel's platform, for each Python version that the wheel supports";
    } else if (supply.kind == SUPPLY_DECLARED) {
        reason = str_format(arena, "it has no run path to where the dependency %s puts it",
                            supply.dependency->requirement->text);
        fix = "link it with a run path to that directory, starting with $ORIGIN";
    } else if (supply.kind == SUPPLY_UNKNOWN) {
        reason = "it has no run path to where a dependency would put it";
    }
    finding->why = str_format(arena, "it needs %s, and %s", library, reason);
    Fixes fixes = manual_fixes(arena, fix);
    vec_each (general, &finding->fixes)
        if (general->kind != FIX_INSTALL)
            fixes_add_manual(arena, &fixes, str_format(arena, "or %s", general->text));
    fixes_add_manual(arena, &fixes,
                     str_format(arena,
                                "or, if its users install that library themselves, pass --allow %s",
                                shell_quote(arena, library)));
    finding->fixes = fixes;
}

/* Libraries that are found */

static void check_found(Audit *audit, const Package *package, const Module *needer,
                        const char *name, const Module *library)
{
    Arena *arena = audit->arena;
    const Package *other = declaring_package(audit, library);
    if (other && other != package && declares_nothing(package)) {
        const char *why = str_format(
            arena, "%s declares no dependency at all, so it was checked together with %s",
            package->distribution.name, other->distribution.name);
        add(audit, needer, name, loads_only_with(audit, needer, name, SEVERITY_NOTE, why),
            how_to_declare(audit, package, other, name));
    }
    if (library->is_in_tree || audit->options->sysroot)
        return;
    const Supply supply = clean_machine_supply(audit, package, name);
    if (supply.allows_newer && !is_allowed(audit, name))
        warn_of_open_range(audit, needer, name, &supply);
    else if (supply.kind < SUPPLY_BASE && is_from_build_machine(package, name) &&
             !is_allowed(audit, name))
        add(audit, needer, name,
            loads_only_with(
                audit, needer, name, SEVERITY_WARNING,
                "the wheel has no manylinux tag, and takes that library from the compiler's installation"),
            how_to_declare(audit, package, NULL, name));
}

void dependencies_check_found(Audit *audit, const Image *image)
{
    for (size_t i = image->first_own; audit->installation && i < image->members.len; i++) {
        const Module *needer = image->members.at[i].module;
        const Package *package = declaring_package(audit, needer);
        if (!package || !map_add(audit->arena, &audit->done,
                                 str_format(audit->arena, "declared %u", needer->id)))
            continue;
        vec_each (name, &needer->binary->needed)
            if (image_find(image, *name))
                check_found(audit, package, needer, *name, image_find(image, *name));
    }
}
