/* Redirects the library searches of the loader's model to the old or the new release. */
#include "checks/diff/upgrade_loader.h"

#include "base/path.h"
#include "diagnose/loading.h"

static const LibraryPair *pair_named(const UpgradeLoader *loader, const char *name,
                                     const Module *needer)
{
    const InstalledFile *old = file_named(&loader->upgrade->old.by_name, name, needer->binary);
    return old ? map_get(&loader->pairs, old->real) : NULL;
}

static const BinaryFile *opened(const UpgradeLoader *loader, const InstalledFile *file)
{
    return file ? binary_cache_open(loader->upgrade->cache, file->real) : NULL;
}

/*
 * Returns the user's library called NAME, or else the one beside NEEDER, or NULL. Without a run
 * path, these are more likely to be meant than the system's.
 */
static const BinaryFile *own_or_beside(const UpgradeLoader *loader, const Module *needer,
                                       const char *name)
{
    const Upgrade *upgrade = loader->upgrade;
    Arena *arena = upgrade->check->arena;
    const InstalledFile *own = file_named(&loader->own_names, name, needer->binary);
    if (own)
        return opened(loader, own);
    const char *real =
        root_find(upgrade->root, path_join(arena, path_dir(arena, needer->path), name));
    return real ? library_in_dirs(upgrade->cache, arena, &(Strings){0}, real,
                                  needer->binary->machine)
                : NULL;
}

/*
 * Returns the library that NEEDER loads as NAME in the current epoch. FOUND is the result of the
 * ordinary search.
 */
static const BinaryFile *choose(const UpgradeLoader *loader, const Module *needer, const char *name,
                                const FoundLibrary *found)
{
    const Upgrade *upgrade = loader->upgrade;
    const BinaryFile *on_run_path = found->dir.via <= VIA_RUNPATH ? found->file : NULL;
    if (on_run_path && map_has(&loader->own_files, on_run_path->path) &&
        !map_has(&loader->pairs, on_run_path->path))
        return on_run_path; /* a bundled copy, which the upgrade does not change */
    const InstalledFile *new = file_named(&upgrade->new.by_name, name, needer->binary);
    const LibraryPair *pair = pair_named(loader, name, needer);
    if (loader->epoch == AFTER && (new || pair))
        return opened(loader, new ? new : pair->new);
    const BinaryFile *file =
        opened(loader, file_named(&upgrade->old.by_name, name, needer->binary));
    file = file ? file : on_run_path;
    file = file ? file : own_or_beside(loader, needer, name);
    return file ? file : found->file;
}

static FoundLibrary redirect(void *data, const Image *image, const Module *needer, const char *name,
                             const FoundLibrary *found)
{
    (void)image;
    const BinaryFile *file = choose(data, needer, name, found);
    return file == found->file ? *found
                               : (FoundLibrary){.file = file, .path = file ? file->path : NULL};
}

UpgradeLoader *upgrade_loader_create(const Upgrade *upgrade, const InstalledFiles *own)
{
    Arena *arena = upgrade->check->arena;
    UpgradeLoader *loader = arena_new(arena, UpgradeLoader);
    loader->upgrade = upgrade;
    loader->model = loader_create(upgrade->check->context, upgrade->cache, upgrade->root, NULL);
    loader->model->redirect = redirect;
    loader->model->data = loader;
    vec_each (pair, &upgrade->pairs)
        map_put(arena, &loader->pairs, pair->old->real, pair);
    vec_each (file, own) {
        map_add(arena, &loader->own_files, (*file)->real);
        file_register(arena, &loader->own_names, *file);
    }
    return loader;
}

const Image *upgrade_loader_load(UpgradeLoader *loader, Module *user, Epoch epoch)
{
    loader->epoch = epoch;
    return image_load(loader->model, user, user->path);
}

const LibraryPair *upgrade_loader_pair(const UpgradeLoader *loader, const Module *module)
{
    return module ? map_get(&loader->pairs, module->path) : NULL;
}

bool upgrade_loader_lacks_library(const UpgradeLoader *loader, const Image *image)
{
    vec_each (missing, &image->missing)
        if (!is_absent_driver(missing) && !pair_named(loader, missing->name, missing->needer))
            return true;
    return false;
}
