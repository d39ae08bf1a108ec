/* The options that a tree's own configure step takes. */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    const char *name; /* "--with-cuda", "--enable-efa", "-DUSE_CUDA", or a variable: "NVCC_ARCH" */
    const char *package; /* the folder of the configure script, which may be a bundled package's */
    const char *help;    /* what --help says of it; in m4, the text of its declaration */
    const char *text;    /* of the file that declares it */
    const char *value;   /* the present one, in CMake and Meson; else NULL */
} ConfigureOption;

typedef VEC(ConfigureOption) ConfigureOptions;

/* Those of the Autoconf packages at and below TOP: from each script, or before autoconf its m4. */
ConfigureOptions configure_options_read(Arena *arena, const char *top);
/* Those of any script in TOP, from what its --help has printed. */
ConfigureOptions configure_options_in_help(Arena *arena, const char *top, const char *help);
/* Those of the CMake project in TOP, from the cache in BUILD_DIR. */
ConfigureOptions configure_options_of_cmake(Arena *arena, const char *top, const char *build_dir);
/* Those that the Meson project in TOP declares, with their default values. */
ConfigureOptions configure_options_of_meson(Arena *arena, const char *top);

/*
 * The option that ARGUMENT sets or negates, in a package that holds the file at PATH. NULL if there
 * is none.
 */
const ConfigureOption *configure_options_find(Arena *arena, const ConfigureOptions *options,
                                              const char *argument, const char *path);

/* What ARGUMENT is about, as ConfigureOption has it: "--with-a-b" for "--without-a_b". */
const char *configure_option_name(Arena *arena, const char *argument);

/* Whether VALUE is one of the ways to say yes, or no, to configure, CMake or Meson. */
bool setting_is_on(const char *value);
bool setting_is_off(const char *value);
