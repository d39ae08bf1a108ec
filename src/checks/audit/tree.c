/* Collects the files of one tree, infers its DESTDIR, and sets up the loader's model for it. */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "checks/audit/clean_machine.h"
#include "checks/audit/findings.h"
#include "checks/audit/python_preload.h"
#include "checks/audit/search_filter.h"
#include "checks/audit/system_links.h"
#include "diagnose/libraries.h"

#include <stdlib.h>

/*
 * Infers the DESTDIR from a run path. The run path of a staged file names its final prefix, so the
 * DESTDIR is the part of the file's path before that prefix. Returns NULL if there is no match.
 */
static const char *destdir_of_run_path(Arena *arena, const InstalledFile *file)
{
    const Strings entries = run_path_split(arena, run_path_of(file->binary), ":");
    vec_each (entry, &entries) {
        const char *prefix =
            **entry == '/' ? folder_prefix(arena, path_normalize(arena, *entry)) : "/";
        const char *within = strstr(file->real + 1, str_format(arena, "%s/", prefix));
        const char *destdir =
            within ? str_slice(arena, file->real, (size_t)(within - file->real)) : NULL;
        if (destdir && path_is_dir(str_format(arena, "%s%s", destdir, *entry)))
            return destdir;
    }
    return NULL;
}

static const char *destdir_of_layout(Arena *arena, const char *prefix)
{
    if (str_ends(prefix, "/usr/local"))
        prefix = path_dir(arena, prefix);
    if (str_ends(prefix, "/usr"))
        return path_dir(arena, prefix);
    return path_is_dir(path_join(arena, prefix, "usr")) ? prefix : NULL;
}

/*
 * A DESTDIR must contain the audited path. That rules out a cross compiler's sysroot in the tree.
 */
static bool is_plausible_destdir(const Audit *audit, const char *dir)
{
    const char *sysroot = audit->root->sysroot;
    return dir && !str_eq(dir, "/") && !(*sysroot && path_within(dir, sysroot)) &&
           path_within(audit->prefixes.at[0], dir);
}

static void infer_destdir(Audit *audit, const InstalledFiles *files)
{
    const char *destdir =
        destdir_of_layout(audit->arena, folder_prefix(audit->arena, audit->prefixes.at[0]));
    for (size_t i = 0; !is_plausible_destdir(audit, destdir); i++) {
        if (i == files->len)
            return;
        if (files->at[i]->binary)
            destdir = destdir_of_run_path(audit->arena, files->at[i]);
    }
    root_infer_destdir(audit->root, destdir);
}

static bool add_path(Audit *audit, const char *named, Error *error)
{
    InstalledTree *tree = &audit->tree;
    const size_t files = tree->files.len, packages = tree->packages.len;
    if (!installed_add(tree, named, error))
        return false;
    const bool has_packages = tree->packages.len > packages;
    audit->has_packages_inside |= has_packages && tree->files.len > files;
    if (has_packages && tree->files.len == files)
        return true;
    const char *real = installed_locate(audit->root, named, error);
    const char *dir = path_is_dir(real) ? real : path_dir(audit->arena, real);
    strings_add_once(audit->arena, &audit->prefixes, dir);
    strings_add_once(audit->arena, &audit->prefixes, folder_prefix(audit->arena, dir));
    return true;
}

/*
 * For a build tree, finds NAME where NEEDER's link found it. A build may make two libraries with
 * the same name, or record a path that is relative to the link's directory.
 */
static FoundLibrary find_as_linked(Audit *audit, const Module *needer, const char *name,
                                   const FoundLibrary *found)
{
    Arena *arena = audit->arena;
    const LinkPlaces *link = map_get(&audit->options->link_places, needer->path);
    const bool is_relative = *name != '/' && strchr(name, '/');
    if (!link || !(is_relative || found->dir.via == VIA_ENVIRONMENT))
        return *found;
    const Strings dirs = is_relative ? strings_of(arena, link->dir) : link->library_dirs;
    const BinaryFile *file =
        library_in_dirs(audit->run->cache, arena, &dirs, name, needer->binary->machine);
    const char *real = file ? root_find(audit->root, file->path) : NULL;
    if (!real)
        return *found;
    const char *dir = path_dir(arena, file->path);
    return (FoundLibrary){binary_cache_open(audit->run->cache, real), file->path,
                          .dir = {dir, is_relative ? name : dir,
                                  is_relative ? VIA_NAME : VIA_ENVIRONMENT,
                                  .is_relative = is_relative}};
}

/* musl's loader is also its C library, whatever name DT_NEEDED uses for that. */
static FoundLibrary find_musl(const Audit *audit, const Module *needer, const FoundLibrary *found)
{
    const Strings paths =
        file_glob_under(audit->arena, root_place_in_system(audit->root, "/lib"), "ld-musl-*.so.1");
    vec_each (path, &paths) {
        const char *real = root_find(audit->root, *path);
        const BinaryFile *file = real ? binary_cache_open(audit->run->cache, real) : NULL;
        if (file && file->binary && machine_equal(file->binary->machine, needer->binary->machine))
            return (FoundLibrary){file, *path, .dir.via = VIA_DEFAULT};
    }
    return *found;
}

/* The Loader.redirect hook, which applies all of audit's corrections to a search's result. */
static FoundLibrary choose_library(void *data, const Image *image, const Module *needer,
                                   const char *name, const FoundLibrary *found)
{
    Audit *audit = data;
    if (!found->file && audit->loader->is_musl && is_musl_libc(name))
        return find_musl(audit, needer, found);
    const FoundLibrary linked = audit->installation && audit->installation->system
                                    ? system_links_follow(audit, image, needer, name, found)
                                    : find_as_linked(data, needer, name, found);
    return python_preload(data, image, name, &linked);
}

/* With a sysroot the layout stays as it is, because the sysroot's own loader defines it. */
static void prepare_clean_machine(Audit *audit)
{
    const Installation *installation = audit->installation;
    audit->loader->is_visible = search_filter_accepts;
    if (installation->system && !audit->options->sysroot)
        audit->loader->search->layout =
            installation->system == PACKAGE_DEB ? LAYOUT_DEBIAN : LAYOUT_RED_HAT;
    if (installation->system)
        system_links_index(audit);
    audit->given_packages.arena = audit->arena;
    vec_each (package, &installation->packages) {
        catalog_add(&audit->given_packages,
                    (CatalogEntry){&(*package)->distribution, .package = *package});
        audit->loader->is_musl |= (*package)->distribution.musllinux != 0;
    }
}

static void create_loader(Audit *audit)
{
    Report *report = audit->check->report;
    const char *library_path = audit->options->library_path;
    if (!library_path && !*audit->root->sysroot)
        library_path = getenv("LD_LIBRARY_PATH");
    audit->loader =
        loader_create(audit->check->context, audit->run->cache, audit->root, library_path);
    audit->loader->redirect = choose_library;
    audit->loader->data = audit;
    if (audit->installation)
        prepare_clean_machine(audit);
    if (audit->root->destdir && !audit->installation)
        vec_push(audit->arena, &report->facts, (Fact){"DESTDIR", .text = audit->root->destdir});
    if (library_path && *library_path && !audit->run->trees)
        vec_push(audit->arena, &report->facts, (Fact){"LD_LIBRARY_PATH", .text = library_path});
}

static void index_by_name(Audit *audit, const char *name, Module *module)
{
    Modules *same_name = map_obtain(audit->arena, &audit->by_name, name, Modules);
    if (!same_name->len || *vec_last(same_name) != module)
        vec_push(audit->arena, same_name, module);
}

static void add_file(Audit *audit, InstalledFile *file)
{
    if (!file->binary) {
        /* A development package's symlink to the driver dangles on a machine without a GPU. */
        if (!library_is_driver(file->shown) || root_find(audit->root, file->real))
            findings_add_unchecked(
                audit,
                &(Module){.path = file->real, .shown = file->shown, .location = file->location},
                file->problem);
        return;
    }
    Module *module = loader_add(audit->loader, file);
    const InstalledMember *packed = packed_member(audit, module);
    if (packed) /* the unpacked copy never has a set-id bit */
        module->is_set_id = module->is_runnable && packed->member->is_set_id;
    vec_push(audit->arena, &audit->installed, file);
    vec_push(audit->arena, &audit->files, module);
    if (!module_is_loadable(module))
        return;
    index_by_name(audit, module_name(module), module);
    vec_each (name, &file->names)
        index_by_name(audit, path_base(name->path), module);
}

static bool open_tree(Audit *audit, const char *destdir, Error *error)
{
    audit->root = root_open(audit->arena, audit->options->sysroot, destdir, error);
    audit->tree = (InstalledTree){.context = audit->check->context,
                                  .root = audit->root,
                                  .cache = audit->run->cache,
                                  .expected = "a program or a shared library, or a package",
                                  .reads_archives = audit->options->gpus.len > 0,
                                  .is_package = package_is_among_files,
                                  .is_archive = package_has_name};
    return audit->root != NULL;
}

bool tree_add_paths(Audit *audit, Error *error)
{
    const AuditOptions *options = audit->options;
    if (!open_tree(audit, options->destdir, error))
        return false;
    vec_each (path, &options->paths)
        if (!add_path(audit, *path, error))
            return false;
    if (!options->destdir && audit->prefixes.len)
        infer_destdir(audit, &audit->tree.files);
    installed_follow_symlinks(&audit->tree);
    return true;
}

bool tree_takes_packages(const Audit *audit)
{
    return !audit->root->destdir && !audit->has_packages_inside;
}

bool tree_add_installation(Audit *audit, Installation *installation, Error *error)
{
    if ((!audit->root && !open_tree(audit, NULL, error)) ||
        !installation_make(installation, &audit->tree, error))
        return false;
    audit->installation = installation;
    root_infer_destdir(audit->root, installation->destdir);
    audit->root->is_destdir_ours = true;
    vec_push(audit->arena, &audit->prefixes, installation->destdir);
    vec_push(audit->arena, &audit->prefixes, root_place(audit->root, PACKAGE_PREFIX));
    for (size_t i = 0; i < installation->new_count; i++)
        vec_push(audit->arena, &audit->check->report->roots,
                 path_normalize(audit->arena, installation->packages.at[i]->shown));
    return true;
}

static void note_unopened(Audit *audit)
{
    vec_each (path, &audit->tree.unopened)
        findings_add(
            audit, &(Module){.path = *path, .shown = *path, .location = *path}, "unopened",
            (Finding){SEVERITY_NOTE, CAUSE_NOT_INSTALLED,
                      .message = "an archive among a program's data is not opened",
                      .fixes = manual_fixes(audit->arena, "to audit it, name it on its own")});
}

void tree_finish(Audit *audit)
{
    note_unopened(audit);
    create_loader(audit);
    vec_each (file, &audit->tree.files)
        add_file(audit, *file);
}

static bool uses_origin(const Binary *binary)
{
    vec_each (dependency, &binary->dependencies)
        if (run_path_count_token(dependency->name, "ORIGIN"))
            return true;
    return run_path_of(binary) && run_path_count_token(run_path_of(binary), "ORIGIN");
}

/*
 * Returns the paths by which MODULE may be opened: one for each directory if it uses $ORIGIN, or
 * else just one. A library is opened by its soname, not by its libx.so symlink.
 */
static Strings paths_to_open(Arena *arena, const InstalledFile *file, const Module *module)
{
    const char *soname = module->binary->soname;
    const bool is_by_soname = soname && module_is_library(arena, module);
    Strings paths = {0}, dirs = {0};
    for (size_t i = 0; !module->is_runnable && i < file->names.len; i++) {
        const char *path = file->names.at[i].path, *dir = path_dir(arena, path);
        if ((is_by_soname && !str_eq(path_base(path), soname)) || strings_contain(&dirs, dir) ||
            (paths.len && !uses_origin(module->binary)))
            continue;
        vec_push(arena, &paths, path);
        vec_push(arena, &dirs, dir);
    }
    return paths.len ? paths : strings_of(arena, module->path);
}

/*
 * A wheel cannot contain symlinks, so it may have libx.so and libx.so.1.0 as copies of libx.so.1.
 */
static bool is_copy_for_symlink(const Audit *audit, const Module *module)
{
    const Binary *binary = module->binary;
    const Modules *same_name = binary->soname ? map_get(&audit->by_name, binary->soname) : NULL;
    if (!same_name || same_name->len < 2 || str_eq(path_base(module->path), binary->soname))
        return false;
    const char *real = root_find(
        audit->root, path_join(audit->arena, path_dir(audit->arena, module->path), binary->soname));
    const Module *original = real ? loader_open(audit->loader, real) : module;
    return original != module && original->is_in_tree &&
           original->binary->bytes.size == binary->bytes.size &&
           memcmp(original->binary->bytes.data, binary->bytes.data, binary->bytes.size) == 0;
}

/* Firmware needs no libraries, and is often for an architecture that does not run Linux. */
static bool is_firmware(const Audit *audit, const Module *module)
{
    const InstalledMember *packed = packed_member(audit, module);
    return !module->binary->needed.len &&
           name_matches(packed ? packed->member->name : module->location,
                        "*usr/share/* *lib/firmware/*");
}

Images tree_load_each(Audit *audit)
{
    Images images = {0};
    for (size_t i = 0; i < audit->files.len; i++) {
        Module *module = audit->files.at[i];
        if (!module_is_loadable(module) || is_copy_for_symlink(audit, module) ||
            is_firmware(audit, module) ||
            str_eq(path_base(path_dir(audit->arena, module->path)), "stubs"))
            continue;
        const Strings paths = paths_to_open(audit->arena, audit->installed.at[i], module);
        vec_each (path, &paths)
            vec_push(audit->arena, &images, image_load(audit->loader, module, *path));
    }
    return images;
}
