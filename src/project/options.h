/* The options that a tree's configure step accepts. */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    const char *name; /* "--with-cuda", "--enable-efa", "-DUSE_CUDA", or a variable: "NVCC_ARCH" */
    /* The directory of the configure script, which may be a bundled package's. */
    const char *package;
    const char *help;  /* its --help entry, or in m4 the text of its declaration */
    const char *text;  /* the whole text of the file that declares it */
    const char *value; /* its value in CMake's cache, or its default in Meson; otherwise NULL */
} ConfigureOption;

typedef VEC(ConfigureOption) ConfigureOptions;

/*
 * Returns the options of the Autoconf packages at and below TOP, from each package's script or else
 * from its m4 files.
 */
ConfigureOptions configure_options_read(Arena *arena, const char *top);
/* Returns the options of any kind of script in TOP, given what its --help printed. */
ConfigureOptions configure_options_in_help(Arena *arena, const char *top, const char *help);
/* Returns the options of the CMake project in TOP, from the cache in BUILD_DIR. */
ConfigureOptions configure_options_of_cmake(Arena *arena, const char *top, const char *build_dir);
/* Returns the options that the Meson project in TOP declares. */
ConfigureOptions configure_options_of_meson(Arena *arena, const char *top);

/*
 * Returns the option that ARGUMENT sets or negates, in a package that contains the file at PATH.
 * Returns NULL if there is none.
 */
const ConfigureOption *configure_options_find(Arena *arena, const ConfigureOptions *options,
                                              const char *argument, const char *path);

/*
 * Returns the name of the option that ARGUMENT sets, in canonical form: "--with-a-b" for
 * "--without-a_b".
 */
const char *configure_option_name(Arena *arena, const char *argument);

/* Whether VALUE is one of the spellings of yes, or of no, in configure, CMake or Meson. */
bool setting_is_on(const char *value);
bool setting_is_off(const char *value);
