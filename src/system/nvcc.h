/*
 * Queries an nvcc for its directories, version and GPU architectures, without compiling anything.
 */
#pragma once

#include "base/context.h"
#include "system/tool_output.h"

/* Fills in SETUP by running `nvcc --dryrun`. */
bool nvcc_setup(const Context *context, const char *nvcc, NvccSetup *setup, Error *error);

/* Returns the version of NVCC (12060 for 12.6), or 0 if it cannot be determined. */
unsigned nvcc_release(const Context *context, const char *nvcc);

/* Lists the architectures that NVCC supports, oldest first: "sm_75", "sm_80"... Needs CUDA 11.1. */
bool nvcc_architectures(const Context *context, const char *nvcc, Strings *architectures,
                        Error *error);

/*
 * Returns whether an nvcc with these ARCHITECTURES accepts NAME, such as sm_90a, compute_75 or
 * lto_80. Names without a number, such as "native" and "all-major", are always accepted.
 */
bool nvcc_accepts(const Strings *architectures, const char *name);
/*
 * Returns the element of ARCHITECTURES whose number is closest to NAME's, or NULL if it is empty.
 */
const char *nvcc_nearest(const Strings *architectures, const char *name);

/*
 * Returns the path by which to run the nvcc at PATH. Run by a symlink, nvcc cannot find its
 * toolkit.
 */
const char *nvcc_callable(Arena *arena, const char *path);
/* Returns the program that the variable NVCC names, without a launcher such as ccache, or NULL. */
const char *nvcc_named(Arena *arena);
