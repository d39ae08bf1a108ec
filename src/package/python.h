/* Heuristics for how Python code loads native libraries. The code is searched, never run. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"

typedef enum {
    PYTHON_OPENS_NOTHING,
    PYTHON_OPENS_LIBRARIES, /* with ctypes or the like, so later files find them loaded */
    PYTHON_OPENS_GLOBALLY,  /* with RTLD_GLOBAL, so later files need not link them */
} PythonLoading;

PythonLoading python_code_loading(Bytes code);
/*
 * Returns the highest PythonLoading of the .py files in the project that has the file PATH in the
 * site directory SITE. CACHE holds the results.
 */
PythonLoading python_package_loading(Arena *arena, Map *cache, const char *site, const char *path);

/* Returns whether BINARY exports the entry point of an extension module. */
bool python_is_extension(const Binary *binary);

/* Returns whether the symbol NAME belongs to Python's C API. */
bool is_python_api(const char *name);
/*
 * Returns 312 for libpython3.12.so, x.cpython-312-x86_64-linux-gnu.so or lib/python3.12/x.so, and 0
 * if PATH names no version.
 */
unsigned python_version_in(const char *path);
/* Returns the site-packages or dist-packages directory that contains PATH, or NULL. */
const char *python_site_of(Arena *arena, const char *path);

/*
 * A package such as PyTorch, whose import loads libraries that extensions link without a run path.
 */
typedef struct {
    const char *libraries; /* patterns for the libraries' names */
    const char *dir;       /* their directory, relative to site-packages */
    const char *global;    /* the library that it opens with RTLD_GLOBAL; or NULL */
} PythonFramework;

/* Returns the framework that has a library of this name, or NULL. */
const PythonFramework *python_framework_of(const char *library);
