/* What Python's way of loading adds to the loader's, as far as files tell without being run. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"

typedef enum {
    PYTHON_OPENS_NOTHING,
    PYTHON_OPENS_LIBRARIES, /* by ctypes or the like, so that later files find them loaded */
    PYTHON_OPENS_GLOBALLY,  /* with RTLD_GLOBAL, so that later files need not even link them */
} PythonLoading;

PythonLoading python_code_loading(Bytes code);
/* The most that the code does which comes with the file at PATH in SITE. CACHE keeps the answers.
 */
PythonLoading python_package_loading(Arena *arena, Map *cache, const char *site, const char *path);

/* Whether it has the entry point of a module that can be imported. */
bool python_is_extension(const Binary *binary);

bool is_python_api(const char *name);
/* 312 for libpython3.12.so, x.cpython-312-x86_64-linux-gnu.so or lib/python3.12/x.so; else 0. */
unsigned python_version_in(const char *path);
/* The site-packages or dist-packages that PATH lies in; or NULL. */
const char *python_site_of(Arena *arena, const char *path);

/* A package whose import loads libraries that extensions are then linked to without a run path. */
typedef struct {
    const char *libraries; /* their names, for name_matches() */
    const char *dir;       /* where they lie, from site-packages */
    const char *global;    /* the one that it opens with RTLD_GLOBAL; or NULL */
} PythonFramework;

/* The one that has a library of this name; or NULL. */
const PythonFramework *python_framework_of(const char *library);
