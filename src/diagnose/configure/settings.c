/* The names of the flag variables in each build system, and the editing of their values. */
#include "diagnose/configure/settings.h"

#include "base/path.h"
#include "diagnose/configure/locate.h"

#include <stdlib.h>

typedef struct {
    const char *variables; /* Autoconf's; the first is also read from the environment */
    const char *script; /* the usual options of hand-written scripts; the first known one is used */
    const char *cmake, *meson;
    const char *autoconf_default; /* the default, which setting the variable would lose */
} FlagSettings;

static const FlagSettings groups[] = {
    [FLAGS_LINKER] = {"LDFLAGS", "--extra-ldflags --ldflags --with-ldflags",
                      "-DCMAKE_EXE_LINKER_FLAGS -DCMAKE_SHARED_LINKER_FLAGS "
                      "-DCMAKE_MODULE_LINKER_FLAGS",
                      "-Dc_link_args -Dcpp_link_args", ""},
    [FLAGS_LIBRARIES] = {"LIBS", "--extra-libs --libs",
                         "-DCMAKE_C_STANDARD_LIBRARIES -DCMAKE_CXX_STANDARD_LIBRARIES",
                         "-Dc_link_args -Dcpp_link_args", ""},
    [FLAGS_PREPROCESSOR] = {"CPPFLAGS", "--extra-cppflags --extra-cflags --cflags CFLAGS",
                            "-DCMAKE_C_FLAGS -DCMAKE_CXX_FLAGS", "-Dc_args -Dcpp_args", ""},
    [FLAGS_C] = {"CFLAGS", "--extra-cflags --cflags", "-DCMAKE_C_FLAGS", "-Dc_args", "-g -O2"},
    [FLAGS_CXX] = {"CXXFLAGS", "--extra-cxxflags --cxxflags", "-DCMAKE_CXX_FLAGS", "-Dcpp_args",
                   "-g -O2"},
    [FLAGS_FORTRAN] = {"FFLAGS FCFLAGS", "--fflags", "-DCMAKE_Fortran_FLAGS", "-Dfortran_args",
                       "-g -O2"},
    [FLAGS_CUDA] = {"NVCCFLAGS NVCC_FLAGS CUDAFLAGS", "--nvccflags", "-DCMAKE_CUDA_FLAGS",
                    "-Dcuda_args", ""},
};

static Strings known_among(const ConfigureStep *step, const char *names)
{
    Arena *arena = step->context->arena;
    const Strings all = str_split(arena, names, " ");
    Strings known = {0};
    vec_each (name, &all)
        if (step_option(step, *name))
            vec_push(arena, &known, *name);
    return known;
}

static Strings names_for(const ConfigureStep *step, const FlagSettings *group)
{
    Arena *arena = step->context->arena;
    if (step->kind == CONFIGURE_MESON)
        return str_split(arena, group->meson, " ");
    const char *names = step->kind == CONFIGURE_CMAKE    ? group->cmake
                        : step->kind == CONFIGURE_SCRIPT ? group->script
                                                         : group->variables;
    Strings known = known_among(step, names);
    if (step->kind == CONFIGURE_SCRIPT && known.len)
        known.len = 1;
    if (known.len)
        return known;
    known = str_split(arena, step->kind == CONFIGURE_CMAKE ? names : group->variables, " ");
    known.len = group == &groups[FLAGS_FORTRAN] ? known.len : 1;
    return known;
}

static bool has_items(Arena *arena, const char *list, const char *items, const char *separator)
{
    return strstr(str_format(arena, "%s%s%s", separator, list, separator),
                  str_format(arena, "%s%s%s", separator, items, separator));
}

static const char *from_environment(const ConfigureStep *step, const char *name)
{
    return step->source_dir ? getenv(name) : NULL;
}

Strings settings_adding_flags(const ConfigureStep *step, FlagGroup group, const char *flags)
{
    Arena *arena = step->context->arena;
    const FlagSettings *ways = &groups[group];
    const Strings names = names_for(step, ways);
    Strings settings = {0};
    vec_each (name, &names) {
        const char *value = step_value(step, *name);
        if (!value && !str_starts(*name, "--"))
            value = from_environment(
                step, **name == '-' ? str_split(arena, ways->variables, " ").at[0] : *name);
        if (!value)
            value = step->kind == CONFIGURE_AUTOCONF ? ways->autoconf_default : "";
        if (!has_items(arena, value, flags, " "))
            vec_push(arena, &settings,
                     str_format(arena, "%s=%s%s%s", *name, value, *value ? " " : "", flags));
    }
    return settings;
}

Strings settings_adding_item(const ConfigureStep *step, const char *name, const char *item,
                             const char *separator)
{
    Arena *arena = step->context->arena;
    const char *value = step_value(step, name);
    value = value ? value : from_environment(step, name);
    if (value && has_items(arena, value, item, separator))
        return (Strings){0};
    return strings_of(arena, value && *value
                                 ? str_format(arena, "%s=%s%s%s", name, item, separator, value)
                                 : str_format(arena, "%s=%s", name, item));
}

/* Returns the file or directory in TOOLKIT that corresponds to PATH in another toolkit. */
static const char *counterpart(Arena *arena, const Toolkit *toolkit, const char *path)
{
    const char *base = path_base(path_normalize(arena, path));
    const MissingItem missing = str_eq(base, "nvcc") ? (MissingItem){ABSENT_PROGRAM, "nvcc", NULL}
                                : str_eq(base, "stubs") ? missing_library_item("cuda")
                                : str_among(base, "lib lib64")
                                    ? missing_library_item("cudart")
                                    : (MissingItem){ABSENT_HEADER, "cuda_runtime_api.h", NULL};
    const LocatedFile found = locate_in_toolkit(arena, toolkit, &missing);
    return missing.kind == ABSENT_PROGRAM                              ? found.file
           : missing.kind == ABSENT_LIBRARY || str_eq(base, "include") ? found.dir
                                                                       : found.prefix;
}

/* Redirects each -I and -L in FLAGS from the toolkit OLD to TOOLKIT. */
static const char *moved_flags(Arena *arena, const char *flags, const Toolkit *old,
                               const Toolkit *toolkit)
{
    const Strings words = str_split(arena, flags, " ");
    vec_each (word, &words) {
        const char *place = name_matches(*word, "-[IL]/*") && path_within(*word + 2, old->root)
                                ? counterpart(arena, toolkit, *word + 2)
                                : NULL;
        if (place)
            flags = str_replace(arena, flags, *word, str_format(arena, "%.2s%s", *word, place));
    }
    return flags;
}

static void add_path_setting(const ConfigureStep *step, const Toolkit *toolkit, const char *name,
                             const char *like, Strings *settings)
{
    Arena *arena = step->context->arena;
    const char *path = counterpart(arena, toolkit, like);
    vec_each (setting, settings)
        if (str_eq(configure_option_name(arena, *setting), name))
            return;
    if (path)
        vec_push(arena, settings, str_format(arena, "%s=%s", name, path));
}

Strings settings_for_toolkit(const ConfigureStep *step, const Toolkit *toolkit)
{
    Arena *arena = step->context->arena;
    const Toolkit *old = step_toolkit(step);
    Strings settings = {0};
    vec_each (argument, &step->arguments) {
        const char *name = configure_option_name(arena, *argument),
                   *equals = strchr(*argument, '=');
        const char *moved = equals && old ? moved_flags(arena, equals + 1, old, toolkit) : NULL;
        if (equals && cuda_path_in(&(Strings){argument, 1, 1}))
            add_path_setting(step, toolkit, name, equals + 1, &settings);
        else if (moved && !str_eq(moved, equals + 1))
            vec_push(arena, &settings, str_format(arena, "%s=%s", name, moved));
    }
    const Strings known = known_among(step, "--with-cuda NVCC -DCUDA_TOOLKIT_ROOT_DIR");
    vec_each (name, &known)
        add_path_setting(step, toolkit, *name, str_eq(*name, "NVCC") ? "nvcc" : "", &settings);
    if (step->kind == CONFIGURE_CMAKE && !step_option(step, "-DCUDA_TOOLKIT_ROOT_DIR")) {
        if (step_option(step, "-DCMAKE_CUDA_COMPILER"))
            add_path_setting(step, toolkit, "-DCMAKE_CUDA_COMPILER", "nvcc", &settings);
        else
            add_path_setting(step, toolkit, "-DCUDAToolkit_ROOT", "", &settings);
    }
    if (!settings.len && toolkit->nvcc) {
        settings = settings_adding_item(step, "PATH", path_dir(arena, toolkit->nvcc), ":");
        add_path_setting(step, toolkit, step->kind == CONFIGURE_MESON ? "CUDA_PATH" : "CUDA_HOME",
                         "", &settings);
    }
    return settings;
}
