#include "checks/diff/processes.h"

#include "base/path.h"
#include "diagnose/loading.h"

static const LibraryPair *pair_named(const UpgradeLoader *processes, const char *name,
                                     const Module *needer)
{
    const InstalledFile *old = file_named(&processes->upgrade->old.by_name, name, needer->binary);
    return old ? map_get(&processes->pairs, old->real) : NULL;
}

static const BinaryFile *opened(const UpgradeLoader *processes, const InstalledFile *file)
{
    return file ? binary_cache_open(processes->upgrade->cache, file->real) : NULL;
}

/* With no run path to say otherwise, the user's own library is likelier than the system's. */
static const BinaryFile *own_or_beside(const UpgradeLoader *processes, const Module *needer,
                                       const char *name)
{
    const Upgrade *upgrade = processes->upgrade;
    Arena *arena = upgrade->check->arena;
    const InstalledFile *own = file_named(&processes->own_names, name, needer->binary);
    if (own)
        return opened(processes, own);
    const char *real =
        root_find(upgrade->root, path_join(arena, path_dir(arena, needer->path), name));
    return real ? library_in_dirs(upgrade->cache, arena, &(Strings){0}, real,
                                  needer->binary->machine)
                : NULL;
}

static const BinaryFile *choose(const UpgradeLoader *processes, const Module *needer,
                                const char *name, const FoundLibrary *found)
{
    const Upgrade *upgrade = processes->upgrade;
    const BinaryFile *on_run_path = found->dir.via <= VIA_RUNPATH ? found->file : NULL;
    if (on_run_path && map_has(&processes->own_files, on_run_path->path) &&
        !map_has(&processes->pairs, on_run_path->path))
        return on_run_path; /* a bundled copy, which the upgrade leaves alone */
    const InstalledFile *new = file_named(&upgrade->new.by_name, name, needer->binary);
    const LibraryPair *pair = pair_named(processes, name, needer);
    if (processes->epoch == AFTER && (new || pair))
        return opened(processes, new ? new : pair->new);
    const BinaryFile *file =
        opened(processes, file_named(&upgrade->old.by_name, name, needer->binary));
    file = file ? file : on_run_path;
    file = file ? file : own_or_beside(processes, needer, name);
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

UpgradeLoader *processes_open(const Upgrade *upgrade, const InstalledFiles *own)
{
    Arena *arena = upgrade->check->arena;
    UpgradeLoader *processes = arena_new(arena, UpgradeLoader);
    processes->upgrade = upgrade;
    processes->loader = loader_create(upgrade->check->context, upgrade->cache, upgrade->root, NULL);
    processes->loader->redirect = redirect;
    processes->loader->data = processes;
    vec_each (pair, &upgrade->pairs)
        map_put(arena, &processes->pairs, pair->old->real, pair);
    vec_each (file, own) {
        map_add(arena, &processes->own_files, (*file)->real);
        file_register(arena, &processes->own_names, *file);
    }
    return processes;
}

const Image *processes_load(UpgradeLoader *processes, Module *user, Epoch epoch)
{
    processes->epoch = epoch;
    return image_load(processes->loader, user, user->path);
}

const LibraryPair *processes_pair(const UpgradeLoader *processes, const Module *module)
{
    return module ? map_get(&processes->pairs, module->path) : NULL;
}

bool processes_is_incomplete(const UpgradeLoader *processes, const Image *image)
{
    vec_each (missing, &image->missing)
        if (!is_absent_driver(missing) && !pair_named(processes, missing->name, missing->needer))
            return true;
    return false;
}
