/* Interprets the arguments of a configure command line as configure does. */
#pragma once

#include "base/str.h"

/*
 * Returns the value of OPTION in ARGS: "yes" if it is given without a value, "no" for its --disable
 * or --without form, and NULL if it is not given.
 */
const char *configure_option(Arena *arena, const Strings *args, const char *option);

/* Returns whether adding FLAG would replace a specific value that the user chose in ARGS. */
bool overrides_choice(Arena *arena, const Strings *args, const char *flag);

/*
 * Returns the argument that explicitly requests FEATURE, or NULL. Examples are --enable-efa,
 * --with-cuda-sm=80 and CUDA_HOME=DIR. A list that names PART, the part that provides the feature,
 * also counts: --enable-mca-static=pml-bfo.
 */
const char *configure_request(Arena *arena, const Strings *args, const char *feature,
                              const char *part);
