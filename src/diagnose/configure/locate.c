/* Searches the usual subdirectories of toolkits and installation prefixes. */
#include "diagnose/configure/locate.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "diagnose/headers.h"
#include "diagnose/libraries.h"

#define LIBRARY_DIRS "lib64 lib lib/*-linux-gnu* lib64/stubs lib/stubs targets/*/lib ."
#define INCLUDE_DIRS                                                                                       \
    "include include/*-linux-gnu* targets/*/include . lib/*-linux-gnu*/*/include lib64/*mpi*/include "     \
    "include/cccl targets/*/include/cccl extras/CUPTI/include lib/python*/site-packages/nvidia/*/include " \
    "include/libnl3 include/slurm include/hdf5/* include/python3* include/*mpi* include/*-linux-gnu*/*mpi*"
/* Module systems, conda and users point to packages with these variables. */
#define PREFIX_VARIABLES                                                                           \
    "*_ROOT=* *_HOME=* *_DIR=* *_PREFIX=* EBROOT*=* CMAKE_PREFIX_PATH=* *_INSTALL_PATH=*"
#define SUBFOLDER_VARIABLES "PATH=* LD_LIBRARY_PATH=* LIBRARY_PATH=* CPATH=*"

static LocatedFile find_in(Arena *arena, const char *prefix, const char *dirs, const char *file)
{
    const Strings patterns = str_split(arena, dirs, " ");
    vec_each (pattern, &patterns) {
        const Strings found = file_glob_under(arena, prefix, *pattern);
        vec_each (dir, &found)
            if (path_is_file(path_join(arena, *dir, file)))
                return (LocatedFile){path_from(arena, *dir, file), path_normalize(arena, *dir),
                                     str_among(path_base(*dir), "include lib lib64")
                                         ? path_dir(arena, *dir)
                                         : prefix};
    }
    return (LocatedFile){0};
}

static LocatedFile find_library(Arena *arena, const char *prefix, const char *dirs,
                                const char *name)
{
    const LocatedFile shared = find_in(arena, prefix, dirs, str_format(arena, "lib%s.so", name));
    return shared.file ? shared : find_in(arena, prefix, dirs, str_format(arena, "lib%s.a", name));
}

static LocatedFile find_package(Arena *arena, const char *prefix, const MissingItem *missing)
{
    if (missing->feature)
        return find_in(arena, prefix, INCLUDE_DIRS,
                       str_split(arena, missing->feature->headers, " ").at[0]);
    const char *lower = str_lower(arena, missing->name);
    const LocatedFile module =
        find_in(arena, prefix, "lib*/pkgconfig lib/*/pkgconfig share/pkgconfig",
                str_format(arena, "%s.pc", lower));
    const LocatedFile config = find_in(arena, prefix, "lib*/cmake/* lib/*/cmake/* share/cmake/*",
                                       str_format(arena, "%sConfig.cmake", missing->name));
    return module.file   ? module
           : config.file ? config
                         : find_library(arena, prefix, LIBRARY_DIRS, lower);
}

LocatedFile locate_under(Arena *arena, const char *prefix, const MissingItem *missing)
{
    const char *name = missing->name;
    switch (missing->kind) {
    case ABSENT_HEADER:
        return find_in(arena, prefix, INCLUDE_DIRS, *name == '/' ? path_base(name) : name);
    case ABSENT_LIBRARY:
        return find_library(arena, prefix, LIBRARY_DIRS, name);
    case ABSENT_PROGRAM:
        return find_in(arena, prefix, "bin", name);
    case ABSENT_PACKAGE:
        return find_package(arena, prefix, missing);
    default:
        return (LocatedFile){0};
    }
}

bool is_part_of_toolkit(const MissingItem *missing)
{
    const KnownLibrary *known =
        missing->kind == ABSENT_LIBRARY ? library_named(missing->name) : NULL;
    if (missing->feature)
        return str_among(missing->feature->title, "CUDA NVML");
    const HeaderPackage *package =
        missing->kind == ABSENT_HEADER ? package_of_header(missing->name) : NULL;
    return known ? known->kind == LIBRARY_DRIVER ||
                       (known->kind == LIBRARY_TOOLKIT && !str_starts(known->name, "cudnn"))
                 : package && package->folder && str_starts(package->folder, "$CUDA_HOME/");
}

LocatedFile locate_in_toolkit(Arena *arena, const Toolkit *toolkit, const MissingItem *missing)
{
    /* conda keeps include/ and lib/ under targets/, so that is the prefix that scripts need. */
    const char *prefix = path_is_file(path_join(arena, toolkit->root, "include/cuda_runtime_api.h"))
                             ? toolkit->root
                             : path_dir(arena, toolkit->include_dirs.at[0]);
    if (missing->kind == ABSENT_PROGRAM && str_eq(missing->name, "nvcc"))
        return toolkit->nvcc ? (LocatedFile){toolkit->nvcc, path_dir(arena, toolkit->nvcc), prefix}
                             : (LocatedFile){0};
    LocatedFile location = locate_under(arena, prefix, missing);
    const Strings dirs = missing->kind == ABSENT_LIBRARY ? toolkit_all_library_dirs(arena, toolkit)
                                                         : toolkit->include_dirs;
    vec_each (dir, &dirs)
        location = location.file ? location : locate_under(arena, *dir, missing);
    location.prefix = location.file ? prefix : NULL;
    return location;
}

static void add_prefixes(Arena *arena, const char *setting, bool are_subfolders, Strings *prefixes)
{
    const char *equals = strchr(setting, '=');
    const Strings dirs = str_split(arena, equals ? equals + 1 : "", ":;");
    vec_each (dir, &dirs)
        if (**dir == '/')
            strings_add_once(arena, prefixes, are_subfolders ? path_dir(arena, *dir) : *dir);
}

/* Returns the prefixes to search, starting with those in the step's arguments. */
static Strings likely_prefixes(const ConfigureStep *step)
{
    Arena *arena = step->context->arena;
    const Strings environment = environment_current(arena);
    Strings prefixes = {0};
    for (int are_subfolders = 0; are_subfolders <= 1; are_subfolders++)
        vec_each (argument, &step->arguments)
            if (!name_matches(*argument, "--prefix=* -DCMAKE_INSTALL_PREFIX*"))
                add_prefixes(arena, *argument, are_subfolders, &prefixes);
    vec_each (setting, &environment)
        if (name_matches(*setting, PREFIX_VARIABLES " " SUBFOLDER_VARIABLES))
            add_prefixes(arena, *setting, name_matches(*setting, SUBFOLDER_VARIABLES), &prefixes);
    const Strings usual[] = {strings_of(arena, "/usr", "/usr/local"), file_glob(arena, "/opt/*")};
    array_each (list, usual)
        vec_each (prefix, list)
            strings_add_once(arena, &prefixes, *prefix);
    return prefixes;
}

/* A log may name a toolkit on another machine. That is assumed to have NVIDIA's usual layout. */
static LocatedFile guess_in_toolkit(Arena *arena, const char *root, const MissingItem *missing)
{
    const KnownLibrary *known = library_named(missing->name);
    if (missing->kind != ABSENT_LIBRARY || !known || str_ends(root, "/nvcc"))
        return (LocatedFile){0};
    const char *dir =
        path_from(arena, root, known->kind == LIBRARY_DRIVER ? "lib64/stubs" : "lib64");
    return (LocatedFile){str_format(arena, "%s/lib%s.so", dir, missing->name), dir, root};
}

LocatedFile locate_missing_item(const ConfigureStep *step, const MissingItem *missing)
{
    Arena *arena = step->context->arena;
    if (is_part_of_toolkit(missing)) {
        const Toolkit *toolkit = step_toolkit(step);
        const char *named = cuda_path_in(&step->arguments);
        return toolkit                      ? locate_in_toolkit(arena, toolkit, missing)
               : named && !step->source_dir ? guess_in_toolkit(arena, named, missing)
                                            : (LocatedFile){0};
    }
    const Strings prefixes =
        step->source_dir && missing->kind ? likely_prefixes(step) : (Strings){0};
    vec_each (prefix, &prefixes) {
        const LocatedFile location = locate_under(arena, *prefix, missing);
        if (location.file)
            return location;
    }
    return (LocatedFile){0};
}
