/* The CUDA toolkits on this machine, whatever their layout. */
#pragma once

#include "base/context.h"
#include "system/release.h"

/* Headers and a runtime that were installed together. Every path is absolute. */
typedef struct {
    const char *root;
    const char *origin;         /* how it was found: "CUDA_HOME", "nvcc on PATH" */
    unsigned release;           /* the headers' CUDART_VERSION: 12060 is 12.6; 0 if unreadable */
    const char *nvcc;           /* or NULL */
    Strings include_dirs;       /* first, the one with cuda_runtime_api.h */
    Strings library_dirs;       /* first, the one with the runtime */
    Strings companion_dirs;     /* the libraries of the other Python wheels beside it */
    const char *stub_dir;       /* has the link-time libcuda.so; or NULL */
    const char *shared_runtime; /* libcudart.so, else libcudart.so.N; or NULL */
    const char *static_runtime; /* libcudart_static.a; or NULL */
} Toolkit;

typedef VEC(Toolkit) Toolkits;

/* In all of these, HOST is the triple that programs are built for, or NULL for this machine. */

/*
 * The toolkit at DIR, or in the HPC SDK or Python environment at DIR. Without libraries for HOST,
 * it has those of another processor. ERROR says what DIR lacks.
 */
bool toolkit_at(const Context *context, const char *dir, const char *host, Toolkit *toolkit,
                Error *error);
/* The same for a PATH that may also be a folder, header or program inside the toolkit. */
bool toolkit_around(const Context *context, const char *path, Toolkit *toolkit, Error *error);
/* The toolkit that this nvcc, a path or a name on PATH, belongs to. */
bool toolkit_of_nvcc(const Context *context, const char *nvcc, const char *host, Toolkit *toolkit,
                     Error *error);

/* The first variable of the environment by which the user names a toolkit, or NULL. */
const char *toolkit_naming_variable(void);
bool toolkit_of_variable(const Context *context, const char *variable, const char *host,
                         Toolkit *toolkit, Error *error);

/* Every toolkit that the environment points to or a usual place holds: each once, best first. */
Toolkits toolkits_find(const Context *context, const char *host);
/* The same, and those beside the one that the user has NAMED, which may be NULL. */
Toolkits toolkits_find_with(const Context *context, const Toolkit *named, const char *host);
/* That of a variable and that of the nvcc on PATH, which is not run even if it is a wrapper. */
Toolkits toolkits_in_plain_sight(const Context *context);
bool toolkit_same(Arena *arena, const Toolkit *a, const Toolkit *b);

/* All folders that hold its libraries, the stubs last. */
Strings toolkit_all_library_dirs(Arena *arena, const Toolkit *toolkit);

/* The CUDART_VERSION that this text of cuda_runtime_api.h defines, or 0. */
unsigned toolkit_header_release(const char *header);
