#include "checks/audit/roles.h"

#include "base/path.h"
#include "diagnose/mca.h"

bool module_is_library(Arena *arena, const Module *module)
{
    const char *name = module_name(module);
    return !module->is_runnable && str_starts(name, "lib") &&
           (strstr(name, ".so.") || folder_is_for_libraries(path_dir(arena, module->location)));
}

bool module_is_below_library_folder(Arena *arena, const Module *module)
{
    const char *dir = path_dir(arena, module->location);
    return name_matches(path_base(dir), "plugin plugins modules") ||
           (!folder_is_for_libraries(dir) && folder_is_for_libraries(path_dir(arena, dir)));
}

bool module_needs(const Module *user, const Module *library)
{
    return strings_contain(&user->binary->needed, module_name(library));
}

bool library_is_runtime(const char *name)
{
    return name_matches(name, "lib[cm].so* libdl.so* libpthread.so* librt.so* ld-*.so* "
                              "lib*c++.so* libgcc_s.so* libgomp.so* libgfortran.so*");
}

const KnownLibrary *known_library_of_file(Arena *arena, const char *file)
{
    const char *name = library_name_of_file(arena, file);
    return name ? library_named(name) : NULL;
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
    const char *name = path_base(module->location);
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
    return bytes_contain(module->binary->bytes, text);
}

bool binary_supplies_main(const Binary *binary)
{
    const Symbol *symbol = binary->kind == BINARY_SHARED ? binary_symbol(binary, "main") : NULL;
    return symbol && symbol_is_export(symbol);
}
