#include "resolve/loader/loader.h"

#include "base/path.h"

#include <sys/stat.h>
#include <sys/xattr.h>

Loader *loader_create(const Context *context, BinaryCache *cache, Root *root,
                      const char *library_path)
{
    Loader *loader = arena_new(context->arena, Loader);
    *loader = (Loader){.context = context,
                       .arena = context->arena,
                       .search = library_search_open(cache, root, library_path)};
    return loader;
}

/* The set-group-id bit without group execute permission means mandatory locking, not set-id. */
static bool is_set_id(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_mode & S_ISUID || (status.st_mode & S_ISGID && status.st_mode & S_IXGRP) ||
            getxattr(path, "security.capability", NULL, 0) > 0);
}

static bool calls_dlopen(const Binary *binary)
{
    vec_each (symbol, &binary->symbols)
        if (!symbol->is_defined && *symbol->name == 'd' &&
            str_among(symbol->name, "dlopen dlmopen"))
            return true;
    return false;
}

Module *loader_module(Loader *loader, const BinaryFile *file)
{
    Module *module = map_obtain(loader->arena, &loader->by_path, file->path, Module);
    if (module->file)
        return module;
    const Binary *binary = file->binary;
    *module = (Module){.id = (uint32_t)loader->modules.len,
                       .file = file,
                       .path = file->path,
                       .shown = file->shown,
                       .location = file->path,
                       .binary = binary,
                       .problem = file->problem};
    vec_push(loader->arena, &loader->modules, module);
    if (module_is_loadable(module)) {
        module->is_runnable =
            binary->kind == BINARY_PROGRAM ||
            (binary->interpreter && !binary->soname && !strstr(path_base(file->path), ".so"));
        module->is_set_id = module->is_runnable && is_set_id(file->path);
        module->calls_dlopen = calls_dlopen(binary);
    }
    return module;
}

Module *loader_open(Loader *loader, const char *path)
{
    return loader_module(loader, binary_cache_open(loader->search->files, path));
}

Module *loader_add(Loader *loader, const InstalledFile *file)
{
    Module *module = loader_open(loader, file->real);
    module->shown = file->shown;
    module->location = file->location;
    module->is_in_tree = true;
    return module;
}

Module *loader_find_in_system(Loader *loader, const Module *sample, const char *name)
{
    const BinaryFile *file = library_search_system(loader->search, sample->binary->machine, name);
    return file ? loader_module(loader, file) : NULL;
}

bool module_is_loadable(const Module *module)
{
    const Binary *binary = module->binary;
    return binary && binary->machine.format == FORMAT_ELF &&
           (binary->kind == BINARY_SHARED || binary->kind == BINARY_PROGRAM);
}

const char *module_name(const Module *module)
{
    return module->binary && module->binary->soname ? module->binary->soname
                                                    : path_base(module->path);
}

SymbolUse module_use(Arena *arena, Module *module, const Symbol *symbol)
{
    Error error;
    if (!module->uses && !module->problem &&
        !(module->uses = binary_read_uses(arena, module->binary, &error)))
        module->problem = str_copy(arena, error.text);
    return module->uses ? module->uses[symbol->index] : USE_NEVER;
}
