#include "checks/audit/clean_machine.h"

#include "base/path.h"
#include "checks/audit/python.h"
#include "diagnose/libraries.h"
#include "diagnose/nvidia_packages.h"
#include "diagnose/suppliers.h"
#include "package/manylinux.h"

typedef struct {
    const Dependency *dependency;
    const char *path;
} RecordedLibrary;

typedef VEC(RecordedLibrary) RecordedLibraries;

/* The dependency closure of one package, with indexes into it. */
typedef struct {
    Closure closure;
    Map packages;  /* from the path of each given package in the closure to its Dependency */
    Map libraries; /* from a file name to its RecordedLibraries in the other packages */
    CudaMajors cuda;
    Map supplies; /* caches the Supply of each soname */
} CleanMachine;

static void index_closure(Audit *audit, CleanMachine *machine)
{
    Arena *arena = audit->arena;
    vec_each (dependency, &machine->closure.dependencies) {
        CatalogEntry *entry = dependency->entry;
        if (entry && entry->package)
            map_put(arena, &machine->packages, entry->package->path, dependency);
        if (!entry || entry->package)
            continue;
        const Strings *paths = records_libraries(&audit->run->records, entry);
        vec_each (path, paths) {
            RecordedLibraries *list =
                map_obtain(arena, &machine->libraries, path_base(*path), RecordedLibraries);
            vec_push(arena, list, (RecordedLibrary){dependency, *path});
        }
    }
    machine->cuda = ANY_CUDA_MAJOR;
    vec_each (constraint, &machine->closure.constraints)
        machine->cuda &= nvidia_allowed_majors(arena, *constraint);
}

/* Returns the cached clean machine of PACKAGE, or with NULL that of Debian's base system. */
static CleanMachine *machine_of(Audit *audit, const Package *package, bool with_optional)
{
    Map *machines = &audit->clean_machines[with_optional];
    const char *key = package ? package->path : "";
    CleanMachine *machine = map_get(machines, key);
    if (machine)
        return machine;
    machine = map_obtain(audit->arena, machines, key, CleanMachine);
    const Distribution *root =
        package ? &package->distribution : records_debian_base(&audit->run->records);
    if (root)
        machine->closure =
            closure_of(&audit->given_packages, &audit->run->records, root, with_optional);
    index_closure(audit, machine);
    return machine;
}

const Dependency *clean_machine_dependency(Audit *audit, const Package *package,
                                           const Package *other, bool with_optional)
{
    return map_get(&machine_of(audit, package, with_optional)->packages, other->path);
}

const Dependency *clean_machine_absent_subpackage(Audit *audit, const Package *package)
{
    const Closure *closure = &machine_of(audit, package, false)->closure;
    const Distribution *own = &package->distribution;
    vec_each (dependency, &closure->dependencies) {
        const Requirement *requirement = dependency->requirement;
        if (requirement == dependency->declared->alternatives.at && *requirement->versions == '=' &&
            !(dependency->entry && dependency->entry->package) && own->version &&
            requirement_accepts(audit->arena, own->format, requirement,
                                own->full_version ? own->full_version : own->version))
            return dependency;
    }
    return NULL;
}

bool declares_nothing(const Package *package)
{
    return package->distribution.format != PACKAGE_WHEEL && !package->distribution.relations.len;
}

static bool has_package(Audit *audit, const Package *package, const Package *other)
{
    const Distribution *own = &package->distribution;
    if (other->distribution.format != own->format)
        return false;
    return other == package || declares_nothing(package) || other->distribution.is_essential ||
           clean_machine_dependency(audit, package, other, false) ||
           (own->format == PACKAGE_DEB && clean_machine_dependency(audit, NULL, other, false));
}

/* The machine has the dependencies of both the subject's package and the needer's package. */
bool clean_machine_has_package(Audit *audit, const Image *image, const Module *needer,
                               const Package *other)
{
    const Package *of_subject = declaring_package(audit, image->subject);
    const Package *of_needer = declaring_package(audit, needer);
    return !of_subject || has_package(audit, of_subject, other) ||
           (of_needer && has_package(audit, of_needer, other));
}

/* What supplies a library */

bool is_musl_libc(const char *name)
{
    return name_matches(path_base(name), "libc.so libc.musl-*.so.1 ld-musl-*.so.1");
}

bool is_in_base_system(const Distribution *distribution, const char *soname)
{
    if (distribution->musllinux)
        return is_musl_libc(soname) || str_eq(soname, "libz.so.1");
    if (distribution->format == PACKAGE_WHEEL)
        return manylinux_for_library(soname) <=
               (distribution->manylinux ? distribution->manylinux : MANYLINUX_NONE - 1);
    return library_is_of_glibc(soname) ||
           str_among(soname, "libgcc_s.so.1 libstdc++.so.6 libz.so.1");
}

bool is_from_build_machine(const Package *package, const char *soname)
{
    const Distribution *wheel = &package->distribution;
    return wheel->format == PACKAGE_WHEEL && !wheel->manylinux && !wheel->musllinux &&
           name_matches(soname, "libgomp.so.* libomp.so* libgfortran.so.* libquadmath.so.*");
}

/* Returns the real path of a deb's or rpm's recorded library on this machine, or NULL. */
static const char *installed_file(const Audit *audit, const RecordedLibrary *library)
{
    return *library->path == '/'
               ? root_find(audit->root, root_place_in_system(audit->root, library->path))
               : NULL;
}

bool clean_machine_lists_library(Audit *audit, const Package *package, const char *name,
                                 const char *real)
{
    const RecordedLibraries *libraries =
        map_get(&machine_of(audit, package, false)->libraries, path_base(name));
    for (size_t i = 0; libraries && i < libraries->len; i++)
        if (!real || str_compare(installed_file(audit, &libraries->at[i]), real) == 0)
            return true;
    return false;
}

/*
 * Returns the recorded dependency that lists SONAME, or NULL. A library that is installed here in
 * the required version is left out, because the loader's search decides whether that is found.
 */
static const Dependency *recorded_supplier(const Audit *audit, const CleanMachine *machine,
                                           const char *soname)
{
    const RecordedLibraries *libraries = map_get(&machine->libraries, soname);
    for (size_t i = 0; libraries && i < libraries->len; i++)
        if (libraries->at[i].dependency->is_substitute || !installed_file(audit, &libraries->at[i]))
            return libraries->at[i].dependency;
    return NULL;
}

/* An rpm requirement such as libz.so.1()(64bit) supplies that soname and no other. */
static bool is_soname_requirement(const Package *package, const Requirement *requirement)
{
    return package->distribution.format == PACKAGE_RPM &&
           name_matches(requirement->name, "*.so *.so[.(]*");
}

/* Decides from its name whether a dependency that is neither given nor recorded supplies SONAME. */
static Supply supply_by_name(Audit *audit, const Package *package, const CleanMachine *machine,
                             const Dependency *dependency, const char *soname)
{
    const PackageFormat format = package->distribution.format;
    const Requirement *requirement = dependency->requirement;
    if (is_soname_requirement(package, requirement)) {
        const char *rest = str_after(path_base(requirement->name), soname);
        return (Supply){rest && (!*rest || *rest == '(') ? SUPPLY_DECLARED : SUPPLY_NONE,
                        .dependency = dependency};
    }
    const NvidiaSupply supply =
        nvidia_supply(audit->arena, format, requirement, machine->cuda, soname);
    if (supply >= NVIDIA_ALLOWS_NEWER)
        return (Supply){SUPPLY_DECLARED, supply == NVIDIA_ALLOWS_NEWER, dependency};
    if (supply == NVIDIA_OTHER_RELEASE)
        return (Supply){SUPPLY_OTHER_RELEASE, .dependency = dependency};
    /* NVIDIA's conda packages depend on the compiler's runtime. */
    const char *name =
        supply == NVIDIA_LACKS && format == PACKAGE_CONDA ? "libstdcxx" : requirement->name;
    const bool is_excluded = (supply == NVIDIA_LACKS && format != PACKAGE_CONDA) ||
                             known_contents(format, name, soname) == CONTENTS_EXCLUDE;
    return (Supply){is_excluded ? SUPPLY_NONE : SUPPLY_UNKNOWN, .dependency = dependency};
}

/*
 * An environment has only one version of a package. So if one dependency allows the right version
 * and another pins a different version, the pin wins.
 */
static Supply find_supply(Audit *audit, const Package *package, const CleanMachine *machine,
                          const char *soname)
{
    const Dependency *recorded = recorded_supplier(audit, machine, soname);
    Supply found[SUPPLY_DECLARED + 1] = {
        [SUPPLY_DECLARED] = {recorded ? SUPPLY_DECLARED : SUPPLY_NONE, .dependency = recorded}};
    vec_each (dependency, &machine->closure.dependencies) {
        const Supply supply = dependency->entry
                                  ? (Supply){0}
                                  : supply_by_name(audit, package, machine, dependency, soname);
        if (supply.kind && (!found[supply.kind].kind || found[supply.kind].allows_newer))
            found[supply.kind] = supply;
    }
    if (found[SUPPLY_DECLARED].kind &&
        !(found[SUPPLY_DECLARED].allows_newer && found[SUPPLY_OTHER_RELEASE].kind))
        return found[SUPPLY_DECLARED];
    if (is_in_base_system(&package->distribution, soname))
        return (Supply){.kind = SUPPLY_BASE};
    return found[found[SUPPLY_OTHER_RELEASE].kind ? SUPPLY_OTHER_RELEASE : SUPPLY_UNKNOWN];
}

bool is_in_system_folder(const Audit *audit, const char *path)
{
    return name_matches(root_installed(audit->root, path), "/lib* /usr/lib*");
}

/* If NAME is a path, the clean machine must be able to have the file in that directory. */
Supply clean_machine_supply(Audit *audit, const Package *package, const char *name)
{
    CleanMachine *machine = machine_of(audit, package, false);
    const char *soname = path_base(name);
    if (!map_has(&machine->supplies, soname))
        *map_obtain(audit->arena, &machine->supplies, soname, Supply) =
            find_supply(audit, package, machine, soname);
    const Supply *supply = map_get(&machine->supplies, soname);
    const bool may_be_there = soname == name || is_in_system_folder(audit, name) ||
                              path_within(root_installed(audit->root, name), PACKAGE_PREFIX) ||
                              (package_is_for_system(package->distribution.format) &&
                               supply->kind != SUPPLY_BASE && !library_is_of_glibc(soname));
    return may_be_there ? *supply : (Supply){0};
}

const Dependency *clean_machine_optional_supplier(Audit *audit, const Package *package,
                                                  const char *soname)
{
    const CleanMachine *machine = machine_of(audit, package, true);
    const RecordedLibraries *libraries = map_get(&machine->libraries, soname);
    const Supply supply = find_supply(audit, package, machine, soname);
    return libraries                        ? libraries->at[0].dependency
           : supply.kind == SUPPLY_DECLARED ? supply.dependency
                                            : NULL;
}

Strings clean_machine_unknowns(Audit *audit, const Package *package, const char *soname)
{
    const CleanMachine *machine = machine_of(audit, package, false);
    Strings names = {0};
    vec_each (dependency, &machine->closure.dependencies)
        if (!dependency->entry &&
            supply_by_name(audit, package, machine, dependency, soname).kind == SUPPLY_UNKNOWN)
            strings_add_once(audit->arena, &names, dependency->requirement->name);
    return names;
}

/* Whether the loader can find the libraries of a dependency */

/* Looks for an entry that is the prefix's lib, or a directory in it that no given package has. */
bool has_run_path_to_dependency(const Audit *audit, const Image *image, const Module *needer)
{
    const ImageMember *member = image_member(image, needer);
    const SearchDirs *run_path = member->runpath ? member->runpath : member->rpath;
    for (size_t i = 0; run_path && i < run_path->len; i++) {
        const char *dir = run_path->at[i].path, *real = root_find(audit->root, dir);
        if (path_within(path_normalize(audit->arena, dir),
                        root_place(audit->root, PACKAGE_PREFIX)) &&
            (!real || str_ends(real, PACKAGE_PREFIX "/lib")))
            return true;
    }
    return false;
}

/*
 * A shared object that is not a wheel's extension may be loaded after the library is, by a program
 * that we cannot see.
 */
bool clean_machine_reaches(Audit *audit, const Package *package, const Image *image,
                           const Module *needer)
{
    const PackageFormat format = package->distribution.format;
    const Module *subject = image->subject;
    if (package_is_for_system(format) || has_run_path_to_dependency(audit, image, needer))
        return true;
    return !subject->is_runnable &&
           (format != PACKAGE_WHEEL || !python_is_extension(subject->binary) ||
            python_framework_used(subject) || python_loading(audit, subject));
}

/* Local substitutes */

static bool may_bring_other_release(Audit *audit, const Package *package, const char *soname)
{
    const Closure *closure = &machine_of(audit, package, false)->closure;
    vec_each (dependency, &closure->dependencies)
        if (!dependency->entry &&
            known_contents(package->distribution.format, dependency->requirement->name, soname) ==
                CONTENTS_MAY_INCLUDE)
            return true;
    return false;
}

/* A sysroot is the actual target system, and a library in the tree is the one meant to be used. */
bool is_local_substitute(Audit *audit, const Module *needer, const Module *library)
{
    const Package *package = declaring_package(audit, needer);
    const char *name = module_name(library);
    if (!package || library->is_in_tree || audit->options->sysroot ||
        map_has(&audit->by_name, name))
        return false;
    const SupplyKind kind = clean_machine_supply(audit, package, name).kind;
    return kind == SUPPLY_DECLARED ||
           (kind == SUPPLY_BASE &&
            (package->distribution.manylinux || may_bring_other_release(audit, package, name)));
}
