#include "checks/audit/host_pool.h"

#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>

static void list_host(HostPool *pool, Map *map, const char *key, Host *host)
{
    Hosts *hosts = map_obtain(pool->audit->arena, map, key, Hosts);
    vec_push(pool->audit->arena, hosts, host);
}

static const Image *image_of(HostPool *pool, Module *module)
{
    Image *image = map_get(&pool->images, module->path);
    if (!image) {
        image = image_load(pool->audit->loader, module, module->path);
        map_put(pool->audit->arena, &pool->images, module->path, image);
    }
    return image;
}

/* The prefix comes from PATH, not the real path: a venv's bin/python is a symlink to elsewhere. */
static Host *add_host(HostPool *pool, Module *module, const char *path)
{
    Arena *arena = pool->audit->arena;
    const char *prefix = folder_prefix(arena, path_dir(arena, path));
    Host *host =
        map_obtain(arena, &pool->known, str_format(arena, "%s\n%s", module->path, prefix), Host);
    if (host->image)
        return host;
    *host = (Host){image_of(pool, module), prefix, false, 0};
    if (module->is_runnable)
        vec_each (member, &host->image->members)
            list_host(pool, &pool->by_member, member->module->path, host);
    if (module->is_runnable ? host->image->calls_dlopen : module_is_mca_core(module))
        list_host(pool, &pool->by_prefix, prefix, host);
    return host;
}

static void consider(HostPool *pool, Module *module, const char *path)
{
    if (module_is_loadable(module) && (module->is_runnable || module_is_mca_core(module)))
        add_host(pool, module, path);
}

void host_pool_fill(HostPool *pool, const Images *named)
{
    Arena *arena = pool->audit->arena;
    vec_each (image, &pool->audit->images)
        map_put(arena, &pool->images, (*image)->subject->path, *image);
    vec_each (file, &pool->audit->installed) {
        const Image *image = map_get(&pool->images, (*file)->real);
        for (size_t i = 0; image && i < (*file)->names.len; i++)
            consider(pool, image->subject, (*file)->names.at[i].location);
    }
    vec_each (image, named) {
        Host *host = add_host(pool, (*image)->subject, (*image)->subject->path);
        host->is_named = true;
        vec_push(arena, &pool->named, host);
    }
}

Host *host_pool_library(HostPool *pool, Module *library)
{
    return add_host(pool, library, library->location);
}

static void scan(HostPool *pool, const char *dir, const char *pattern)
{
    Audit *audit = pool->audit;
    Arena *arena = audit->arena;
    dir = root_find(audit->root, dir);
    if (!dir || !map_add(arena, &pool->scanned, path_join(arena, dir, pattern)))
        return;
    context_trace(audit->check->context, "looking for hosts among %s/%s", dir, pattern);
    const Strings paths = file_glob_under(arena, dir, pattern);
    vec_each (path, &paths) {
        const char *real = root_find(audit->root, *path);
        if (real && file_starts_as_elf(real))
            consider(pool, loader_open(audit->loader, real), *path);
    }
}

/* Scans the parents of PLUGIN up to its prefix, for host libraries and then host programs. */
static void scan_above(HostPool *pool, const char *plugin)
{
    Audit *audit = pool->audit;
    Arena *arena = audit->arena;
    for (const char *dir = path_dir(arena, plugin); !str_eq(root_installed(audit->root, dir), "/");
         dir = path_dir(arena, dir)) {
        if (folder_is_for_libraries(dir))
            scan(pool, dir, "lib*.so*");
        const char *bin = path_join(arena, dir, "bin");
        if (root_find(audit->root, bin)) {
            scan(pool, bin, "*");
            scan(pool, path_join(arena, dir, "sbin"), "*");
            scan(pool, path_join(arena, dir, "libexec"), "*");
            return;
        }
    }
}

void host_pool_scan_around(HostPool *pool, const Module *plugin)
{
    scan_above(pool, plugin->location);
    if (!str_eq(plugin->path, plugin->location))
        scan_above(pool, plugin->path);
}

void host_pool_scan_for_python(HostPool *pool)
{
    const Root *root = pool->audit->root;
    const char *search_path = *root->sysroot ? NULL : getenv("PATH");
    Strings dirs = str_split(root->arena, search_path ? search_path : "", ":");
    vec_push(root->arena, &dirs, "/usr/bin");
    vec_each (dir, &dirs)
        scan(pool, root_place_in_system(root, *dir), "python[0-9]*");
}

void host_pool_scan_for_mca(HostPool *pool, const Module *plugin)
{
    Audit *audit = pool->audit;
    if (!map_add(audit->arena, &pool->scanned, "mca"))
        return;
    vec_each (entry, &system_libraries(audit, plugin)->entries) {
        Module *core = name_is_mca_core(entry->key)
                           ? loader_find_in_system(audit->loader, plugin, entry->key)
                           : NULL;
        if (core)
            vec_push(audit->arena, &pool->system_cores, host_pool_library(pool, core));
    }
}
