/*
 * Finds the CUDA toolkits on this machine. They come in many layouts: NVIDIA's installer, Debian's
 * packages, Jetson, the HPC SDK, conda and Python wheels.
 *
 * toolkit.c recognizes a toolkit in a given directory. It tries each known layout, and accepts the
 * first that has both cuda_runtime_api.h and libcudart. The version is read from that header, so
 * nvcc is run only if it may be a wrapper or the layout is unknown.
 *
 * toolkit_search.c lists the directories to try, best first: environment variables, the nvcc on
 * PATH, the usual install locations, Python wheels, and other versions next to any of those.
 */
#pragma once

#include "base/context.h"
#include "system/release.h"

/* Headers and a runtime that were installed together. Every path is absolute. */
typedef struct {
    const char *root;
    const char *origin;         /* how it was found: "CUDA_HOME", "nvcc on PATH" */
    unsigned release;           /* the headers' CUDART_VERSION: 12060 is 12.6; 0 if unreadable */
    const char *nvcc;           /* or NULL */
    Strings include_dirs;       /* the first contains cuda_runtime_api.h */
    Strings library_dirs;       /* the first contains the runtime library */
    Strings companion_dirs;     /* the library directories of neighbouring Python wheels */
    const char *stub_dir;       /* the directory of the link-time libcuda.so, or NULL */
    const char *shared_runtime; /* libcudart.so, else libcudart.so.N; or NULL */
    const char *static_runtime; /* libcudart_static.a; or NULL */
} Toolkit;

typedef VEC(Toolkit) Toolkits;

/* In the functions below, HOST is the target triple of the build, or NULL for this machine. */

/*
 * Reads the toolkit at DIR, or the newest one in the HPC SDK or Python environment at DIR. If it
 * has no libraries for HOST, those of another architecture are used. ERROR says what DIR lacks.
 */
bool toolkit_at(const Context *context, const char *dir, const char *host, Toolkit *toolkit,
                Error *error);
/* Like toolkit_at(), but PATH may also be a directory or file inside the toolkit. */
bool toolkit_containing(const Context *context, const char *path, Toolkit *toolkit, Error *error);
/* Reads the toolkit that NVCC belongs to. NVCC is a path or a name on PATH. */
bool toolkit_of_nvcc(const Context *context, const char *nvcc, const char *host, Toolkit *toolkit,
                     Error *error);

/* Returns the first environment variable that is set to select a toolkit, or NULL if none is. */
const char *toolkit_selecting_variable(void);
/* Reads the toolkit that the environment VARIABLE points to. */
bool toolkit_of_variable(const Context *context, const char *variable, const char *host,
                         Toolkit *toolkit, Error *error);

/* Returns all distinct toolkits that the environment or a usual location leads to, best first. */
Toolkits toolkits_find(const Context *context, const char *host);
/* Like toolkits_find(), but also looks for other versions next to NAMED, which may be NULL. */
Toolkits toolkits_find_with(const Context *context, const Toolkit *named, const char *host);
/*
 * A quick search, which does not run the nvcc on PATH even if that is a wrapper. Returns the
 * toolkit of toolkit_selecting_variable(), and that of the nvcc on PATH or else /usr/local/cuda.
 */
Toolkits toolkits_find_quickly(const Context *context);
/* Returns whether both have the same runtime library, after resolving symlinks. */
bool toolkit_same(Arena *arena, const Toolkit *a, const Toolkit *b);

/* Returns all of the toolkit's library directories, with that of the stubs last. */
Strings toolkit_all_library_dirs(Arena *arena, const Toolkit *toolkit);
