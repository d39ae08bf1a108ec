/* Reads a configure command line as configure does. */
#pragma once

#include "base/str.h"

/* The value of an --enable or --with OPTION: "yes" if it is bare, "no" if negated, or NULL. */
const char *configure_option(Arena *arena, const Strings *args, const char *option);

/* Whether FLAG would replace a value that the user has chosen in ARGS. */
bool overrides_choice(Arena *arena, const Strings *args, const char *flag);

/*
 * The argument that asks for a FEATURE by name, or NULL: --enable-efa, --with-cuda-sm=80,
 * CUDA_HOME=DIR. So does a list that has the PART which provides it: --enable-mca-static=pml-bfo.
 */
const char *configure_request(Arena *arena, const Strings *args, const char *feature,
                              const char *part);
