#include "checks/audit/module.h"

#include "base/path.h"
#include "base/pool.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"
#include "resolve/root.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

Module *catalogue_entry(Catalogue *catalogue, const char *path)
{
    Arena *arena = catalogue->context->arena;
    Module *module = map_obtain(arena, &catalogue->by_path, path, Module);
    if (!module->path) {
        *module = (Module){.id = (uint32_t)catalogue->all.len, .path = path, .shown = path};
        vec_push(arena, &catalogue->all, module);
    }
    return module;
}

static bool is_named_as_library(const char *path)
{
    return name_matches(path_base(path), "*.so *.so.[0-9]*");
}

/* Most files of a tree are no binaries, and a process may keep only so many mapped. */
static bool is_worth_mapping(const Catalogue *catalogue, Module *module)
{
    if (is_named_as_library(module->path))
        return true;
    const char *extension = path_extension(module->path);
    if (str_among(extension, ".h .hpp .cuh .mod .py .pyc .pyi .pm .pl .pod .pc .cmake .html .gz") ||
        (!catalogue->reads_archives && str_among(extension, ".a .o")))
        return false;
    char magic[SARMAG] = {0};
    const int fd = open(module->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (fd < 0 || pread(fd, magic, sizeof magic, 0) < 0)
        module->problem = str_copy(catalogue->context->arena, strerror(errno));
    if (fd >= 0)
        close(fd);
    return memcmp(magic, ELFMAG, SELFMAG) == 0 ||
           (catalogue->reads_archives && memcmp(magic, ARMAG, SARMAG) == 0);
}

static bool defines(const Binary *binary, const char *name)
{
    const uint32_t hash = loader_hash(name);
    vec_each (symbol, &binary->symbols) {
        const uint32_t recorded = binary_recorded_hash(binary, symbol);
        if ((!recorded || recorded == hash) && symbol->is_defined && str_eq(symbol->name, name))
            return true;
    }
    return false;
}

/* A profiler defines MPI's functions too, but passes them on to the PMPI_ ones of a real MPI. */
static bool implements_mpi(const Module *module, bool passes_on)
{
    if (!passes_on && name_matches(module_name(module), "libmpi.so* libmpich.so*"))
        return module_exports_namespace(module, "MPI_Init");
    return defines(module->binary, "MPI_Init") &&
           (defines(module->binary, "PMPI_Init") ||
            (!passes_on && mpi_flavour_of_library(module->binary)));
}

static void find_traits(Module *module)
{
    const Binary *binary = module->binary;
    bool passes_on = false;
    vec_each (symbol, &binary->symbols) {
        const char *name = symbol->name;
        if (!symbol->is_defined) {
            module->calls_dlopen |= *name == 'd' && str_among(name, "dlopen dlmopen");
            passes_on |= *name == 'P' && str_starts(name, "PMPI_");
        }
    }
    module->implements_mpi = implements_mpi(module, passes_on);
    module->is_runnable =
        binary->kind == BINARY_PROGRAM ||
        (binary->interpreter && !binary->soname && !strstr(path_base(module->path), ".so"));
}

static void read_module(const Catalogue *catalogue, Module *module)
{
    Arena *arena = catalogue->context->arena;
    if (module->is_read)
        return;
    module->is_read = true;
    if (!is_worth_mapping(catalogue, module))
        return;
    Error error;
    Bytes bytes;
    if (file_map(arena, module->path, &bytes, &error) &&
        (bytes.size >= SELFMAG || fail(&error, "is damaged: it is empty or cut short")))
        module->binary = binary_parse(arena, module->shown, bytes, &error);
    if (!module->binary)
        module->problem = str_copy(arena, error.text);
    else if (module_is_loadable(module))
        find_traits(module);
}

typedef struct {
    const Catalogue *catalogue;
    const Modules *modules;
} Batch;

static void read_one(void *data, size_t index)
{
    const Batch *batch = data;
    read_module(batch->catalogue, batch->modules->at[index]);
}

void catalogue_read(const Catalogue *catalogue, const Modules *modules)
{
    pool_run(catalogue->context->jobs, modules->len, read_one, &(Batch){catalogue, modules});
}

Module *catalogue_get(Catalogue *catalogue, const char *path)
{
    Module *module = catalogue_entry(catalogue, path);
    read_module(catalogue, module);
    return module;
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

bool module_is_library(Arena *arena, const Module *module)
{
    const char *name = module_name(module);
    return !module->is_runnable && str_starts(name, "lib") &&
           (strstr(name, ".so.") || folder_is_for_libraries(path_dir(arena, module->path)));
}

bool module_is_below_library_folder(Arena *arena, const Module *module)
{
    const char *dir = path_dir(arena, module->path);
    return !folder_is_for_libraries(dir) && folder_is_for_libraries(path_dir(arena, dir));
}

bool name_is_mca_core(const char *name)
{
    return name_matches(name, "libmpi.so* libopen-pal.so* libopen-rte.so* liboshmem.so* "
                              "libpmix.so* libprrte.so*");
}

bool module_is_mca_core(const Module *module)
{
    return name_is_mca_core(module_name(module));
}

const char *module_component(Arena *arena, const Module *module)
{
    const char *name = path_base(module->path);
    return strstr(name, ".so") ? mca_component_of_file(arena, name) : NULL;
}

bool module_exports_namespace(const Module *module, const char *name)
{
    const size_t length = strcspn(name, "_") + 1;
    if (length < 3 || !name[length - 1])
        return false;
    vec_each (symbol, &module->binary->symbols)
        if (symbol_is_export(symbol) && strncmp(symbol->name, name, length) == 0)
            return true;
    return false;
}

bool module_mentions(const Module *module, const char *text)
{
    const Bytes bytes = module->binary->bytes;
    return memmem(bytes.data, bytes.size, text, strlen(text)) != NULL;
}

SymbolUse module_use(Arena *arena, Module *module, const Symbol *symbol)
{
    Error error;
    if (!module->uses && !module->problem &&
        !(module->uses = binary_read_uses(arena, module->binary, &error)))
        module->problem = str_copy(arena, error.text);
    return module->uses ? module->uses[symbol->index] : USE_NEVER;
}
