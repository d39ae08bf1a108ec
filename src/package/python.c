#include "package/python.h"

#include "base/path.h"
#include "base/walk.h"

#include <ctype.h>
#include <stdlib.h>

PythonLoading python_code_loading(Bytes code)
{
    static const char *const calls[] = {"CDLL(", "LoadLibrary(", "load_library(", "dlopen(",
                                        "load_nvidia_dynamic_lib("};
    if (bytes_contain(code, "RTLD_GLOBAL"))
        return PYTHON_OPENS_GLOBALLY;
    array_each (call, calls)
        if (bytes_contain(code, *call))
            return PYTHON_OPENS_LIBRARIES;
    return PYTHON_OPENS_NOTHING;
}

static WalkStep read_source(const WalkEntry *entry, void *data)
{
    PythonLoading *most = data;
    if (entry->kind == WALK_DIR && str_among(entry->name, "tests test include"))
        return WALK_SKIP_DIR;
    if (!str_ends(entry->name, ".py"))
        return WALK_ON;
    Arena *scratch = arena_create();
    Bytes code;
    Error ignored; /* an unreadable file is assumed to open nothing */
    const PythonLoading loading = file_map(scratch, entry->path, &code, &ignored)
                                      ? python_code_loading(code)
                                      : PYTHON_OPENS_NOTHING;
    arena_destroy(scratch);
    *most = loading > *most ? loading : *most;
    return *most == PYTHON_OPENS_GLOBALLY ? WALK_STOP : WALK_ON;
}

/*
 * A project's directories start with the same word: cupy and cupy_backends, numpy and numpy.libs.
 */
PythonLoading python_package_loading(Arena *arena, Map *cache, const char *site, const char *path)
{
    const char *top = path_within(path, site);
    top += strspn(top, "_");
    const char *word = str_slice(arena, top, strcspn(top, "_./*?[\\"));
    const char *key = path_join(arena, site, word);
    const bool is_known = map_has(cache, key);
    PythonLoading *most = map_obtain(arena, cache, key, PythonLoading);
    if (is_known)
        return *most;
    Arena *scratch = arena_create();
    Strings dirs = file_glob_under(scratch, site, str_format(scratch, "%s_*", word));
    vec_push(scratch, &dirs, key);
    for (size_t i = 0; *word && i < dirs.len; i++)
        walk_tree(scratch, dirs.at[i], read_source, most);
    arena_destroy(scratch);
    return *most;
}

bool python_is_extension(const Binary *binary)
{
    vec_each (symbol, &binary->symbols)
        if (symbol->is_function && symbol_is_export(symbol) &&
            (str_starts(symbol->name, "PyInit_") || str_starts(symbol->name, "PyModExport_")))
            return true;
    return false;
}

bool is_python_api(const char *name)
{
    return name_matches(name, "Py[A-Z_]* _Py[A-Z_]*");
}

unsigned python_version_in(const char *path)
{
    unsigned release = 0;
    for (const char *at = path; (at = strstr(at, "python"));) {
        at += strlen("python");
        at += *at == '-';
        const char *minor = *at == '2' || *at == '3' ? at + 1 + (at[1] == '.') : "";
        if (isdigit((unsigned char)*minor))
            release = (unsigned)(*at - '0') * 100 + (unsigned)strtoul(minor, NULL, 10);
    }
    return release;
}

const char *python_site_of(Arena *arena, const char *path)
{
    const char *end = NULL;
    for (const char *at = path; (at = strstr(at + 1, "-packages/"));)
        if (at - path > 4 && (str_starts(at - 5, "/site") || str_starts(at - 5, "/dist")))
            end = strchr(at, '/');
    return end ? str_slice(arena, path, (size_t)(end - path)) : NULL;
}

const PythonFramework *python_framework_of(const char *library)
{
    static const PythonFramework frameworks[] = {
        {"libtorch*.so libc10*.so libshm.so libcaffe2*.so", "torch/lib", "libtorch_global_deps.so"},
        {"libtensorflow_framework.so* libtensorflow_cc.so*", "tensorflow", NULL},
        {"libarrow*.so* libparquet.so*", "pyarrow", NULL},
        {"libphi*.so", "paddle/libs", NULL},
        {"libtvm_ffi.so", "tvm_ffi/lib", NULL},
    };
    array_each (framework, frameworks)
        if (name_matches(library, framework->libraries))
            return framework;
    return NULL;
}
