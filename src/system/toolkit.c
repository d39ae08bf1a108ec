/* Recognizes one toolkit: finds its headers, runtime, stubs and nvcc in each known layout. */
#include "system/toolkit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "system/nvcc.h"

#include <sys/utsname.h>

#define HEADER "cuda_runtime_api.h"

/* Only the start is read. The header has half a megabyte, and its version is in the first 8 KiB. */
enum { HEADER_START = 32 << 10 };

/* In order of preference. CPU stands for the architecture, and TARGET for NVIDIA's name for it. */
static const struct {
    const char *include, *lib;
} layouts[] = {
    {"targets/TARGET-linux/include", "targets/TARGET-linux/lib"},
    {"targets/CPU-linux/include", "targets/CPU-linux/lib"}, /* Jetson */
    {"include", "lib/CPU-linux-gnu"},                       /* Debian */
    {"include", "lib64"},
    {"include", "lib"},
    /* Any other architecture. Callers can report that, which helps more than "no toolkit". */
    {"targets/*/include", "targets/*/lib"},
    {"include", "lib/*-linux-gnu"},
};

/* Where a toolkit's root may be, relative to the directory that the user names. */
static const char *const inner_roots[] = {
    ".",
    /* The HPC SDK: from the directory of one version, and from the top of all versions. */
    "cuda",
    "cuda/[0-9]*",
    "Linux_*/[0-9]*/cuda/[0-9]*",
    /* Python wheels: from nvidia/, from site-packages/, and from the environment. */
    "cu[0-9]*",
    "cuda_runtime",
    "nvidia/cu[0-9]*",
    "nvidia/cuda_runtime",
    "lib/python3*/site-packages/nvidia/cu[0-9]*",
    "lib/python3*/site-packages/nvidia/cuda_runtime",
};

/* Directories that imply a toolkit elsewhere: Debian's, the HPC SDK's compilers, and headers. */
static const struct {
    const char *ending, *root;
} aliases[] = {
    {"/lib/cuda", "../.."},
    {"/lib/nvidia-cuda-toolkit", "../.."},
    {"/compilers", ".."},
    {"/include", ".."},
};

static const char *host_architecture(Arena *arena, const char *host)
{
    struct utsname system;
    if (!host)
        host = uname(&system) == 0 ? system.machine : "";
    return str_slice(arena, host, strcspn(host, "-"));
}

static const char *expand_layout(Arena *arena, const char *pattern, const char *architecture)
{
    const char *target = str_eq(architecture, "aarch64")       ? "sbsa"
                         : str_eq(architecture, "powerpc64le") ? "ppc64le"
                                                               : architecture;
    return str_replace(arena, str_replace(arena, pattern, "TARGET", target), "CPU", architecture);
}

static const char *existing_file(Arena *arena, const char *dir, const char *name)
{
    const char *path = path_join(arena, dir, name);
    return path_is_file(path) ? path : NULL;
}

static void add_existing_dir(Arena *arena, Strings *dirs, const char *dir, const char *name)
{
    const char *path = path_from(arena, dir, name);
    if (path_is_dir(path))
        strings_add_once(arena, dirs, path);
}

static const char *find_shared_runtime(Arena *arena, const char *lib, unsigned release)
{
    const char *const patterns[] = {"libcudart.so",
                                    str_format(arena, "libcudart.so.%u*", release / 1000),
                                    "libcudart.so.[0-9]*"};
    array_each (pattern, patterns) {
        const Strings found = file_glob_under(arena, lib, *pattern);
        vec_each (path, &found)
            if (path_is_file(*path))
                return *path;
    }
    return NULL;
}

static bool read_dirs(Arena *arena, const char *include, const char *lib, Toolkit *toolkit)
{
    const char *header = existing_file(arena, include, HEADER);
    if (!header)
        return false;
    char start[HEADER_START + 1] = "";
    const unsigned release =
        file_read_start(header, start, HEADER_START) > 0 ? release_in_header(start) : 0;
    *toolkit = (Toolkit){.release = release,
                         .include_dirs = strings_of(arena, include),
                         .library_dirs = strings_of(arena, lib),
                         .shared_runtime = find_shared_runtime(arena, lib, release),
                         .static_runtime = existing_file(arena, lib, "libcudart_static.a")};
    if (existing_file(arena, lib, "stubs/libcuda.so"))
        toolkit->stub_dir = path_join(arena, lib, "stubs");
    return toolkit->shared_runtime || toolkit->static_runtime;
}

/* Adds the directories that the HPC SDK and the CUDA 12 wheels keep next to the toolkit's root. */
static void add_sibling_dirs(Arena *arena, Toolkit *toolkit)
{
    const char *root = toolkit->root, *parent = path_dir(arena, root), *name = path_base(root);
    if (str_eq(name, "cuda") || str_eq(path_base(parent), "cuda")) {
        const char *math = str_eq(name, "cuda")
                               ? path_join(arena, parent, "math_libs")
                               : str_format(arena, "%s/../math_libs/%s", parent, name);
        add_existing_dir(arena, &toolkit->include_dirs, math, "include");
        add_existing_dir(arena, &toolkit->library_dirs, math, "lib64");
    }
    if (str_eq(name, "cuda_runtime")) {
        add_existing_dir(arena, &toolkit->include_dirs, parent, "cuda_nvcc/include");
        add_existing_dir(arena, &toolkit->include_dirs, parent, "cuda_cccl/include");
        toolkit->companion_dirs = file_glob_under(arena, parent, "*/lib");
    }
}

static const char *find_nvcc(Arena *arena, const char *root)
{
    const char *nvcc = existing_file(arena, root, "bin/nvcc"), *parent = path_dir(arena, root);
    if (!nvcc && str_eq(path_base(parent), "targets"))
        nvcc = existing_file(arena, path_dir(arena, parent), "bin/nvcc");
    return nvcc ? nvcc_callable(arena, nvcc) : NULL;
}

static bool read_root(const Context *context, const char *root, const char *architecture,
                      Toolkit *toolkit)
{
    Arena *arena = context->arena;
    context_trace(context, "look for a CUDA toolkit in %s", root);
    array_each (layout, layouts) {
        const Strings includes =
            file_glob_under(arena, root, expand_layout(arena, layout->include, architecture));
        const Strings libs =
            file_glob_under(arena, root, expand_layout(arena, layout->lib, architecture));
        vec_each (lib, &libs) {
            if (includes.len && read_dirs(arena, includes.at[0], *lib, toolkit)) {
                toolkit->root = root;
                toolkit->nvcc = find_nvcc(arena, root);
                add_sibling_dirs(arena, toolkit);
                return true;
            }
        }
    }
    return false;
}

static bool read_newest_inside(const Context *context, const char *dir, const char *architecture,
                               Toolkit *toolkit)
{
    Arena *arena = context->arena;
    array_each (pattern, inner_roots) {
        const Strings roots = file_glob_under(arena, dir, *pattern);
        Toolkit newest = {0}, other;
        vec_each (root, &roots)
            if (read_root(context, path_normalize(arena, *root), architecture, &other) &&
                other.release >= newest.release)
                newest = other;
        if (newest.root) {
            *toolkit = newest;
            return true;
        }
    }
    return false;
}

static bool fail_not_a_toolkit(Arena *arena, const char *dir, Error *error)
{
    const char *shown = shell_quote(arena, dir);
    if (!path_is_dir(dir))
        return fail(error, "%s is not a directory", shown);
    if (existing_file(arena, dir, "include/" HEADER) ||
        file_glob_under(arena, dir, "targets/*/include/" HEADER).len)
        return fail(error, "%s has CUDA's headers, but no libcudart", shown);
    return fail(error, "%s has no include/" HEADER, shown);
}

/*
 * Resolves symlinks only if PATH is relative or has "..", so that /usr/local/cuda keeps its name.
 */
static const char *absolute(Arena *arena, const char *path)
{
    const char *real = *path == '/' && !strstr(path, "/..") ? NULL : path_real(arena, path);
    return real ? real : path_normalize(arena, path);
}

bool toolkit_at(const Context *context, const char *dir, const char *host, Toolkit *toolkit,
                Error *error)
{
    Arena *arena = context->arena;
    const char *architecture = host_architecture(arena, host);
    dir = absolute(arena, dir);
    if (read_newest_inside(context, dir, architecture, toolkit))
        return true;
    array_each (alias, aliases)
        if (str_ends(dir, alias->ending) &&
            read_newest_inside(context, path_from(arena, dir, alias->root), architecture, toolkit))
            return true;
    return fail_not_a_toolkit(arena, dir, error);
}

/* For an unknown layout, tries the directories that nvcc itself reports. */
static bool read_nvcc_dirs(Arena *arena, const NvccSetup *setup, Toolkit *toolkit)
{
    vec_each (include, &setup->include_dirs)
        vec_each (lib, &setup->library_dirs)
            if (read_dirs(arena, *include, *lib, toolkit))
                return true;
    return false;
}

bool toolkit_of_nvcc(const Context *context, const char *nvcc, const char *host, Toolkit *toolkit,
                     Error *error)
{
    Arena *arena = context->arena;
    const char *path = path_find_program(arena, nvcc);
    if (!path)
        return fail(error, "%s is not a program", shell_quote(arena, nvcc));
    path = nvcc_callable(arena,
                         path_join(arena, absolute(arena, path_dir(arena, path)), path_base(path)));
    NvccSetup setup = {0};
    /* The real nvcc has nvcc.profile next to it. A wrapper must be run to find the real one. */
    const bool is_real = existing_file(arena, path_dir(arena, path), "nvcc.profile");
    const char *bin = !is_real && nvcc_setup(context, path, &setup, error) ? setup.bin_dir
                                                                           : path_dir(arena, path);
    const char *root = path_dir(arena, bin);
    if (!toolkit_at(context, root, host, toolkit, error)) {
        if (!nvcc_setup(context, path, &setup, error) || !read_nvcc_dirs(arena, &setup, toolkit))
            return fail_not_a_toolkit(arena, root, error);
        toolkit->root = root;
    }
    toolkit->nvcc = path;
    return true;
}

Strings toolkit_all_library_dirs(Arena *arena, const Toolkit *toolkit)
{
    Strings dirs = {0};
    strings_append(arena, &dirs, &toolkit->library_dirs);
    vec_each (dir, &toolkit->companion_dirs)
        strings_add_once(arena, &dirs, *dir);
    if (toolkit->stub_dir)
        vec_push(arena, &dirs, toolkit->stub_dir);
    return dirs;
}

bool toolkit_containing(const Context *context, const char *path, Toolkit *toolkit, Error *error)
{
    enum { MAX_DEPTH = 4 }; /* targets/x86_64-linux/include/cuda.h */
    bool is_found = toolkit_at(context, path, NULL, toolkit, error);
    Error ignored; /* the error about PATH itself is the one to report */
    for (int up = 0; !is_found && up < MAX_DEPTH && (path_is_dir(path) || path_is_file(path));
         up++) {
        path = path_dir(context->arena, path);
        is_found = strlen(path) > 1 && toolkit_at(context, path, NULL, toolkit, &ignored);
    }
    return is_found;
}
