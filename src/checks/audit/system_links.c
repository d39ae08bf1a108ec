#include "checks/audit/system_links.h"

#include "base/path.h"
#include "checks/audit/clean_machine.h"
#include "checks/audit/search_filter.h"
#include "resolve/ld_conf.h"

typedef VEC(InstalledMember) InstalledMembers;

static const char *place_of(const Audit *audit, const PackageMember *member)
{
    return root_place(audit->root, path_join(audit->arena, "/", member->name));
}

static void index_member(Audit *audit, Package *package, const PackageMember *member)
{
    Arena *arena = audit->arena;
    if (member->is_alternative) {
        InstalledMembers *providers =
            map_obtain(arena, &audit->alternatives, path_base(member->name), InstalledMembers);
        vec_push(arena, providers, (InstalledMember){package, member, false});
    } else if (str_starts(member->name, "etc/ld.so.conf.d/")) {
        const Strings dirs = ld_conf_dirs_of(audit->root, place_of(audit, member));
        vec_each (dir, &dirs) {
            Packages *packages = map_obtain(arena, &audit->configured_by, *dir, Packages);
            vec_push(arena, packages, package);
        }
    }
}

void system_links_index(Audit *audit)
{
    vec_each (package, &audit->installation->packages)
        vec_each (member, &(*package)->members)
            index_member(audit, *package, member);
}

static bool is_same_dir(const Audit *audit, const char *a, const char *b)
{
    const char *real = root_find(audit->root, a);
    return real && str_compare(real, root_find(audit->root, b)) == 0;
}

/*
 * Returns the search directory that contains FILE, or NULL. If the search found a library, only its
 * directory counts; otherwise any directory that ldconfig reads does.
 */
static const SearchDir *searched_dir(const Audit *audit, const Image *image,
                                     const FoundLibrary *found, const char *file)
{
    const char *dir = path_dir(audit->arena, file);
    if (found->file)
        return is_same_dir(audit, dir, path_dir(audit->arena, found->path)) ? &found->dir : NULL;
    vec_each (staged, &image->rules.loader->staged)
        if (is_same_dir(audit, dir, staged->path))
            return staged;
    return NULL;
}

/* Among the packages that the clean machine has, the alternative with the highest priority wins. */
static FoundLibrary follow_alternative(Audit *audit, const Image *image, const Module *needer,
                                       const char *name, const FoundLibrary *found)
{
    const InstalledMembers *providers = map_get(&audit->alternatives, name);
    const PackageMember *best = NULL;
    FoundLibrary chosen = *found;
    for (size_t i = 0; providers && i < providers->len; i++) {
        const PackageMember *link = providers->at[i].member;
        const char *path = place_of(audit, link);
        const char *real = root_find(audit->root, root_place(audit->root, link->symlink));
        const SearchDir *dir = searched_dir(audit, image, found, path);
        if (!real || !dir || (best && best->priority >= link->priority) ||
            !clean_machine_has_package(audit, image, needer, providers->at[i].package))
            continue;
        best = link;
        chosen = (FoundLibrary){binary_cache_open(audit->run->cache, real), path, .dir = *dir};
    }
    return chosen;
}

/* ldconfig creates a symlink from each soname to the library that has that soname. */
static FoundLibrary follow_soname(Audit *audit, const Image *image, const Module *needer,
                                  const char *name, const FoundLibrary *found)
{
    const Modules *same_name = map_get(&audit->by_name, name);
    for (size_t i = 0; same_name && i < same_name->len; i++) {
        const Module *library = same_name->at[i];
        const SearchDir *dir = searched_dir(audit, image, found, library->path);
        if (dir && str_compare(library->binary->soname, name) == 0 &&
            machine_equal(library->binary->machine, needer->binary->machine) &&
            search_filter_accepts(audit, image, needer, name,
                                  &(LibraryCandidate){library->path, library->path, dir->via}))
            return (FoundLibrary){library->file, library->path, .dir = *dir};
    }
    return *found;
}

FoundLibrary system_links_follow(Audit *audit, const Image *image, const Module *needer,
                                 const char *name, const FoundLibrary *found)
{
    const FoundLibrary chosen = follow_alternative(audit, image, needer, name, found);
    return chosen.file ? chosen : follow_soname(audit, image, needer, name, found);
}
