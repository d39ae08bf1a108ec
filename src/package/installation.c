#include "package/installation.h"

#include "base/path.h"
#include "package/install_script.h"
#include "package/scheme.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_SYMLINKS = 40 }; /* as in Linux */

static void add_problems(InstalledTree *tree, const Package *package)
{
    const InstalledName name = {package->path, package->path, package->shown};
    if (package->problem)
        installed_add_problem(tree, name, package->problem)->is_folder = true;
    else if (package->damage)
        installed_add_problem(tree, name, package->damage);
    vec_each (member, &package->unopened)
        vec_push(tree->context->arena, &tree->unopened,
                 path_join(tree->context->arena, package->shown, *member));
}

bool installations_plan(InstalledTree *tree, Installations *installations,
                        Packages *for_other_systems, Error *error)
{
    Arena *arena = tree->context->arena;
    Packages packages = {0};
    if (!packages_unpack(tree->context, &tree->packages, tree->reads_archives, &packages, error))
        return false;
    Packages readable = {0};
    vec_each (package, &packages) {
        add_problems(tree, *package);
        add_alternatives(arena, *package);
        if (!(*package)->problem)
            vec_push(arena,
                     (*package)->distribution.is_for_other_system ? for_other_systems : &readable,
                     *package);
    }
    installed_read(tree);
    packages_pair(arena, &readable, installations);
    return true;
}

/* Creating the files */

typedef struct {
    const char *place; /* an installed path */
    InstalledMember installed;
} PlacedMember;

typedef struct {
    Arena *arena;
    Installation *installation;
    VEC(PlacedMember) members;
    Map symlinks; /* from a symlink's installed path to its target's */
} Layout;

static const char *ours(const Layout *layout, const char *installed)
{
    return str_format(layout->arena, "%s%s", layout->installation->destdir, installed);
}

/* Resolves the installed PATH through the layout's symlinks. Returns NULL if they form a loop. */
static const char *follow(const Layout *layout, const char *path, unsigned *links)
{
    if (str_eq(path, "/"))
        return path;
    const char *dir = follow(layout, path_dir(layout->arena, path), links);
    if (!dir)
        return NULL;
    path = path_join(layout->arena, dir, path_base(path));
    const char *target = map_get(&layout->symlinks, path);
    if (!target)
        return path;
    return ++*links <= MAX_SYMLINKS ? follow(layout, target, links) : NULL;
}

/* Like follow(), but does not resolve the last component of PATH. */
static const char *in_real_dir(const Layout *layout, const char *path)
{
    if (!layout->symlinks.entries.len)
        return path;
    const char *dir = follow(layout, path_dir(layout->arena, path), &(unsigned){0});
    return dir ? path_join(layout->arena, dir, path_base(path)) : NULL;
}

static void place_members(Layout *layout, size_t index, unsigned python)
{
    Arena *arena = layout->arena;
    const Package *package = layout->installation->packages.at[index];
    const InstallScheme scheme = scheme_of(arena, package, python);
    vec_each (member, &package->members) {
        const char *place = path_normalize(arena, scheme_place(arena, &scheme, member->name));
        const char *real = member->symlink ? in_real_dir(layout, place) : NULL;
        if (real && !map_has(&layout->symlinks, real))
            map_put(
                arena, &layout->symlinks, real,
                path_normalize(arena, path_join(arena, path_dir(arena, real), member->symlink)));
        vec_push(arena, &layout->members,
                 (PlacedMember){real ? real : place,
                                {package, member, index < layout->installation->new_count}});
    }
}

/*
 * Returns the absolute TARGET as a path relative to PLACE that goes up to the root and back down.
 */
static const char *relative_target(Arena *arena, const char *place, const char *target)
{
    Buffer path = {0};
    for (const char *slash = place; (slash = strchr(slash + 1, '/'));)
        buffer_add_text(arena, &path, "../");
    buffer_add_text(arena, &path, target[1] ? target + 1 : ".");
    return buffer_text(arena, &path);
}

/* If two members have the same name, the later one wins, as with tar. */
static bool make_file(const char *stored, const char *path)
{
    return link(stored, path) == 0 ||
           (errno == EEXIST && unlink(path) == 0 && link(stored, path) == 0);
}

static bool make_regular(const Layout *layout, PlacedMember *placed, Error *error)
{
    Arena *arena = layout->arena;
    const char *place = in_real_dir(layout, placed->place);
    if (!place || map_has(&layout->symlinks, place))
        return fail(error, "%s", place ? "a symlink has the same name" : strerror(ELOOP));
    const char *path = ours(layout, place);
    map_put(arena, &layout->installation->members, path, &placed->installed);
    return dir_make(arena, path_dir(arena, path), error) &&
           (make_file(placed->installed.member->stored, path) ||
            fail(error, "%s", strerror(errno)));
}

/*
 * Returns whether a symlink to TARGET is created. The target must be in the DESTDIR, except that a
 * deb or an rpm may link to the system's files, which lie under the DESTDIR.
 */
static bool may_lead_to(const Layout *layout, const Package *package, const char *target)
{
    const PackageFormat format = package->distribution.format;
    return target &&
           (access(ours(layout, target), F_OK) == 0 ||
            (package_is_for_system(format) && name_matches(target, "/usr/* /lib* /etc/* /opt/*")));
}

static bool make_symlink(const Layout *layout, PlacedMember *placed, Error *error)
{
    Arena *arena = layout->arena;
    const char *place = placed->place, *path = ours(layout, place);
    const char *target = follow(layout, place, &(unsigned){0});
    if (str_compare(in_real_dir(layout, place), place) !=
        0) /* a later symlink has replaced its directory */
        return true;
    map_put(arena, &layout->installation->members, path, &placed->installed);
    if (!may_lead_to(layout, placed->installed.package, target))
        return true;
    return dir_make(arena, path_dir(arena, path), error) &&
           (symlink(relative_target(arena, place, target), path) == 0 || errno == EEXIST ||
            fail(error, "%s", strerror(errno)));
}

static bool make_members(const Layout *layout, bool symlinks, Error *error)
{
    vec_each (placed, &layout->members) {
        const PackageMember *member = placed->installed.member;
        Error reason;
        if ((member->symlink != NULL) == symlinks &&
            !(symlinks ? make_symlink : make_regular)(layout, placed, &reason))
            return fail(error, "%s: cannot install %s: %s", placed->installed.package->shown,
                        member->name, reason.text);
    }
    return true;
}

/*
 * Only a tarball's dangling symlinks are reported. In the other formats, libx.so often points to
 * the libx.so.1 of another package.
 */
static bool is_dangling_a_fault(const InstalledMember *link)
{
    const PackageMember *member = link->member;
    const bool may_be_plugin_folder = member->symlink && *member->symlink == '/' &&
                                      !*path_extension(member->name) &&
                                      path_has_folder(member->name, "lib lib64");
    return link->package->distribution.format == PACKAGE_TARBALL &&
           (may_be_plugin_folder || file_is_named_as_shared_object(member->name));
}

/* Regular files precede symlinks in the map, so each file is reported under its own name. */
static void add_to_tree(const Installation *installation, InstalledTree *tree)
{
    Arena *arena = tree->context->arena;
    vec_each (entry, &installation->members.entries) {
        const InstalledMember *installed = entry->value;
        const PackageMember *member = installed->member;
        const InstalledName name = {entry->key, entry->key,
                                    path_join(arena, installed->package->shown, member->name)};
        const char *real = member->symlink ? path_real(arena, name.path) : name.path;
        const InstalledMember *file = real ? map_get(&installation->members, real) : NULL;
        if (file && file->member->is_binary)
            installed_add_file(tree, real, name);
        else if (!real && installed->is_new && is_dangling_a_fault(installed))
            installed_add_problem(tree, name,
                                  "is a symlink that leads out of the package, or nowhere");
    }
    installed_read(tree);
}

/* On Debian and Red Hat systems, /lib and the like are symlinks into /usr. */
static bool merge_usr(Layout *layout, Error *error)
{
    static const char *const dirs[] = {"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"};
    array_each (dir, dirs) {
        char *target = str_format(layout->arena, "/usr%s", *dir);
        map_put(layout->arena, &layout->symlinks, *dir, target);
        if (symlink(target + 1, ours(layout, *dir)) != 0)
            return fail(error, "cannot make a symlink in TMPDIR: %s", strerror(errno));
    }
    return true;
}

bool installation_make(Installation *installation, InstalledTree *tree, Error *error)
{
    Layout layout = {.arena = tree->context->arena, .installation = installation};
    unsigned python = 0;
    if (!(installation->destdir = package_scratch(tree->context, error)))
        return false;
    vec_each (package, &installation->packages) {
        const Distribution *distribution = &(*package)->distribution;
        python = python ? python : distribution->python;
        if (package_is_for_system(distribution->format))
            installation->system = distribution->format;
    }
    if (installation->system && !merge_usr(&layout, error))
        return false;
    for (size_t i = 0; i < installation->packages.len; i++)
        place_members(&layout, i, python);
    if (!make_members(&layout, false, error) || !make_members(&layout, true, error))
        return false;
    add_to_tree(installation, tree);
    return true;
}
