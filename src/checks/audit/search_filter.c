#include "checks/audit/search_filter.h"

#include "base/path.h"
#include "checks/audit/clean_machine.h"
#include "diagnose/libraries.h"

#include <unistd.h>

static bool is_alternative(const char *path)
{
    static const char dir[] = "/etc/alternatives/";
    char target[sizeof dir] = "";
    return readlink(path, target, strlen(dir)) > 0 && str_eq(target, dir);
}

/* Returns the package member at PATH, without following a final symlink, or NULL. */
static const InstalledMember *member_at(const Audit *audit, const char *path)
{
    const char *dir = root_find(audit->root, path_dir(audit->arena, path));
    return dir ? map_get(&audit->installation->members,
                         path_join(audit->arena, dir, path_base(path)))
               : NULL;
}

/*
 * Returns whether a recorded dependency of PACKAGE installs CANDIDATE. The name that was searched
 * for must be recorded too, so that a development package's symlink does not count. For an
 * update-alternatives link, the clean machine has the recorded choice, whichever is chosen here.
 */
static bool is_on_record(Audit *audit, const Package *package, const LibraryCandidate *candidate)
{
    if (clean_machine_lists_library(audit, package, candidate->path, candidate->real))
        return true;
    const bool has_target =
        clean_machine_lists_library(audit, package, candidate->real, candidate->real);
    if (is_alternative(
            root_place_in_system(audit->root, root_installed(audit->root, candidate->path))))
        return has_target || clean_machine_lists_library(audit, package, candidate->path, NULL);
    return has_target && member_at(audit, candidate->path);
}

/* Returns whether PACKAGE's clean machine has CANDIDATE, a file from outside the given packages. */
static bool has_file_of_this_machine(Audit *audit, const Package *package, const Image *image,
                                     const Module *needer, const char *name,
                                     const LibraryCandidate *candidate)
{
    const Distribution *own = &package->distribution;
    if (candidate->via == VIA_ENVIRONMENT)
        return audit->options->library_path != NULL;
    if (own->musllinux)
        return is_musl_libc(candidate->real);
    if (library_is_driver(name) ||
        (package_is_for_system(own->format) && is_on_record(audit, package, candidate)))
        return true;
    const bool is_in_system_search =
        candidate->via >= VIA_CONFIGURATION ||
        (candidate->via == VIA_NAME && is_in_system_folder(audit, name));
    return is_in_system_search &&
           (is_in_base_system(own, path_base(name)) || is_from_build_machine(package, name) ||
            (clean_machine_supply(audit, package, name).kind == SUPPLY_DECLARED &&
             clean_machine_reaches(audit, package, image, needer)) ||
            (own->format == PACKAGE_DEB && is_on_record(audit, NULL, candidate)));
}

/*
 * A directory from ld.so.conf.d is searched only if the clean machine has a package that lists it.
 */
static bool is_searched(Audit *audit, const Image *image, const Module *needer,
                        const LibraryCandidate *candidate)
{
    if (candidate->via != VIA_CONFIGURATION || audit->options->sysroot)
        return true;
    const char *dir = root_installed(audit->root, path_dir(audit->arena, candidate->path));
    const Packages *listers = map_get(&audit->configured_by, dir);
    if (!listers)
        return true;
    vec_each (lister, listers)
        if (clean_machine_has_package(audit, image, needer, *lister))
            return true;
    const Strings usual = glibc_usual_dirs(audit->arena, needer->binary->machine,
                                           audit->installation->system == PACKAGE_DEB);
    return strings_contain(&usual, dir);
}

bool search_filter_accepts(void *data, const Image *image, const Module *needer, const char *name,
                           const LibraryCandidate *candidate)
{
    Audit *audit = data;
    const Package *packages[] = {declaring_package(audit, needer),
                                 declaring_package(audit, image->subject)};
    const InstalledMember *member = map_get(&audit->installation->members, candidate->real);
    if (!packages[1] || (!member && (!packages[0] || audit->options->sysroot ||
                                     map_get(&audit->tree.by_real_path, candidate->real))))
        return true;
    const InstalledMember *link = member_at(audit, candidate->path);
    if (!is_searched(audit, image, needer, candidate) ||
        (link && !clean_machine_has_package(audit, image, needer, link->package)))
        return false;
    if (member)
        return clean_machine_has_package(audit, image, needer, member->package);
    array_each (package, packages)
        if (*package && has_file_of_this_machine(audit, *package, image, needer, name, candidate))
            return true;
    return false;
}

bool search_filter_accepts_module(Audit *audit, const Image *image, const Module *needer,
                                  const Module *library)
{
    return !packed_member(audit, library) ||
           search_filter_accepts(audit, image, needer, module_name(library),
                                 &(LibraryCandidate){library->path, library->path, VIA_NAME});
}

const Module *copy_in_tree(Audit *audit, const Image *image, const MissingLibrary *missing)
{
    const Module *needer = missing->needer, *best = NULL;
    const Modules *same_name = map_get(&audit->by_name, path_base(missing->name));
    for (size_t i = 0; same_name && i < same_name->len; i++) {
        const Module *module = same_name->at[i];
        if (machine_equal(module->binary->machine, needer->binary->machine) &&
            (!best || str_common_length(module->path, needer->path) >
                          str_common_length(best->path, needer->path)) &&
            search_filter_accepts_module(audit, image, needer, module))
            best = module;
    }
    return best;
}
