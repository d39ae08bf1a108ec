/* The options that a tree's own configure takes: from the script, or before autoconf from the m4.
 */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    const char *name;    /* "--with-cuda", "--enable-efa", or a variable such as "NVCC_ARCH" */
    const char *package; /* the folder of the configure script, which may be a bundled package's */
    const char *help;    /* what --help says of it; in m4, the text of its declaration */
    const char *text;    /* of the file that declares it */
} ConfigureOption;

typedef VEC(ConfigureOption) ConfigureOptions;

/* FILES are those of the tree at TOP, of which it picks the ones that it needs. */
ConfigureOptions configure_options_read(Arena *arena, const char *top, const Strings *files);

/*
 * The option that ARGUMENT sets or negates, in a package that holds the file at PATH. NULL if there
 * is none.
 */
const ConfigureOption *configure_options_find(Arena *arena, const ConfigureOptions *options,
                                              const char *argument, const char *path);

/* What ARGUMENT is about, as ConfigureOption has it: "--with-a-b" for "--without-a_b". */
const char *configure_option_name(Arena *arena, const char *argument);
