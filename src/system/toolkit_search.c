/*
 * Searches for all toolkits: those that the environment points to, then those in usual locations.
 */
#include "base/file.h"
#include "base/path.h"
#include "system/nvcc.h"
#include "system/toolkit.h"

#include <stdlib.h>

static const char *const explicit_variables[] = {"NVCC", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT",
                                                 "CUDAToolkit_ROOT"};

/* These have other purposes, so it is normal for them not to lead to a toolkit. */
static const char *const hint_variables[] = {"NVHPC_ROOT", "CONDA_PREFIX", "VIRTUAL_ENV"};

static const char *const usual_places[] = {
    "/usr/local/cuda",    "/usr/local/cuda-[0-9]*", "/opt/cuda", "/opt/cuda-[0-9]*", "/usr",
    "/opt/nvidia/hpc_sdk"};

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value && !str_eq(value, "no");
}

const char *toolkit_selecting_variable(void)
{
    array_each (variable, explicit_variables)
        if (is_set(*variable))
            return *variable;
    return NULL;
}

bool toolkit_of_variable(const Context *context, const char *variable, const char *host,
                         Toolkit *toolkit, Error *error)
{
    const char *value = getenv(variable);
    if (!value || !is_set(variable))
        return fail(error, "%s is not set", variable);
    const bool found =
        str_eq(variable, "NVCC")
            ? toolkit_of_nvcc(context, nvcc_named(context->arena), host, toolkit, error)
            : toolkit_at(context, value, host, toolkit, error);
    toolkit->origin = variable;
    return found;
}

static const char *real_runtime(Arena *arena, const Toolkit *toolkit)
{
    return path_real(arena,
                     toolkit->shared_runtime ? toolkit->shared_runtime : toolkit->static_runtime);
}

bool toolkit_same(Arena *arena, const Toolkit *a, const Toolkit *b)
{
    return str_compare(real_runtime(arena, a), real_runtime(arena, b)) == 0;
}

static void add_once(Arena *arena, Toolkits *toolkits, Toolkit toolkit, const char *origin)
{
    vec_each (known, toolkits)
        if (toolkit_same(arena, known, &toolkit))
            return;
    toolkit.origin = origin;
    vec_push(arena, toolkits, toolkit);
}

/* Adds either the wheels or the rest. Wheels rank lower, being mostly installed as dependencies. */
static void add_hinted(const Context *context, const char *host, bool wheels, Toolkits *toolkits)
{
    Toolkit toolkit;
    Error absent;
    array_each (variable, hint_variables)
        if (toolkit_of_variable(context, *variable, host, &toolkit, &absent) &&
            wheels == (strstr(toolkit.root, "/site-packages/") != NULL))
            add_once(context->arena, toolkits, toolkit, *variable);
}

static int compare_newest_first(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)b, *(const char *const *)a);
}

static void add_usual(const Context *context, const char *host, Toolkits *toolkits)
{
    Toolkit toolkit;
    Error absent;
    array_each (pattern, usual_places) {
        Strings dirs = file_glob(context->arena, *pattern);
        vec_sort(&dirs, compare_newest_first);
        vec_each (dir, &dirs)
            if (toolkit_at(context, *dir, host, &toolkit, &absent))
                add_once(context->arena, toolkits, toolkit, "a usual place");
    }
}

/* Adds each real nvcc on PATH. Wrappers are skipped, since they would have to be run. */
static void add_others_on_path(const Context *context, const char *host, Toolkits *toolkits)
{
    Arena *arena = context->arena;
    const char *search = getenv("PATH");
    const Strings dirs = str_split(arena, search ? search : "", ":");
    Toolkit toolkit;
    Error absent;
    vec_each (dir, &dirs)
        if (path_is_file(path_join(arena, *dir, "nvcc.profile")) &&
            toolkit_of_nvcc(context, path_join(arena, *dir, "nvcc"), host, &toolkit, &absent))
            add_once(arena, toolkits, toolkit, "another nvcc on PATH");
}

/* Sites install versions side by side, such as CUDA/12.4.0 and CUDA/13.0.1, or cuda-12.4. */
static void add_siblings(const Context *context, const Toolkit *of, const char *host,
                         Toolkits *toolkits)
{
    Arena *arena = context->arena;
    const char *name = path_base(of->root);
    const size_t length = strcspn(name, "0123456789");
    if (!name_matches(name + length, "[0-9]*") || strpbrk(name, "*?["))
        return;
    Strings dirs = file_glob_under(arena, path_dir(arena, of->root),
                                   str_format(arena, "%.*s[0-9]*", (int)length, name));
    vec_sort(&dirs, compare_newest_first);
    Toolkit toolkit;
    Error absent;
    vec_each (dir, &dirs)
        if (!str_eq(*dir, of->root) && toolkit_at(context, *dir, host, &toolkit, &absent))
            add_once(arena, toolkits, toolkit, "beside another");
}

Toolkits toolkits_find(const Context *context, const char *host)
{
    Arena *arena = context->arena;
    Toolkits toolkits = {0};
    Toolkit toolkit;
    Error absent;
    array_each (variable, explicit_variables)
        if (toolkit_of_variable(context, *variable, host, &toolkit, &absent))
            add_once(arena, &toolkits, toolkit, *variable);
    add_hinted(context, host, false, &toolkits);
    if (toolkit_of_nvcc(context, "nvcc", host, &toolkit, &absent))
        add_once(arena, &toolkits, toolkit, "nvcc on PATH");
    add_usual(context, host, &toolkits);
    add_hinted(context, host, true, &toolkits);
    add_others_on_path(context, host, &toolkits);
    for (size_t i = 0, count = toolkits.len; i < count; i++) {
        const Toolkit known = toolkits.at[i];
        add_siblings(context, &known, host, &toolkits);
    }
    return toolkits;
}

Toolkits toolkits_find_with(const Context *context, const Toolkit *named, const char *host)
{
    Toolkits toolkits = toolkits_find(context, host);
    if (named)
        add_siblings(context, named, host, &toolkits);
    return toolkits;
}

Toolkits toolkits_find_quickly(const Context *context)
{
    Arena *arena = context->arena;
    Toolkits toolkits = {0};
    Toolkit toolkit;
    Error absent;
    const char *variable = toolkit_selecting_variable(), *nvcc = path_find_program(arena, "nvcc");
    if (variable && toolkit_of_variable(context, variable, NULL, &toolkit, &absent))
        add_once(arena, &toolkits, toolkit, variable);
    nvcc = nvcc ? path_real(arena, nvcc) : NULL;
    const char *root = nvcc ? path_dir(arena, path_dir(arena, nvcc)) : "/usr/local/cuda";
    if (toolkit_at(context, root, NULL, &toolkit, &absent))
        add_once(arena, &toolkits, toolkit, "nvcc on PATH");
    return toolkits;
}
