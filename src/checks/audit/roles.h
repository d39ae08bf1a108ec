/* Heuristics for the role of a file, from its name, its location and its symbols. */
#pragma once

#include "diagnose/libraries.h"
#include "resolve/loader/loader.h"

/* Returns whether MODULE is meant to be linked with, rather than opened by a host. */
bool module_is_library(Arena *arena, const Module *module);
/*
 * Returns whether MODULE is in a plugin directory that no linker searches, even if it is named like
 * a library: lib/ucx/libuct_cuda.so.0, or plugins/libx.so.
 */
bool module_is_below_library_folder(Arena *arena, const Module *module);
/* Returns whether USER names LIBRARY in DT_NEEDED. */
bool module_needs(const Module *user, const Module *library);
/* Returns whether NAME is a C or compiler runtime library, which any process may have loaded. */
bool library_is_runtime(const char *name);
/* Returns the KnownLibrary for the file name FILE, or NULL. */
const KnownLibrary *known_library_of_file(Arena *arena, const char *file);
/*
 * Returns whether MODULE is a core library of Open MPI, PMIx or PRRTE. These open or contain the
 * components of the Modular Component Architecture (MCA).
 */
bool module_is_mca_core(const Module *module);
bool name_is_mca_core(const char *name);
/* Returns the name of the MCA component that MODULE's file name indicates, or NULL. */
const char *module_component(Arena *arena, const Module *module);

/* Returns whether MODULE exports a symbol with NAME's prefix, up to the first underscore. */
bool module_exports_namespace(const Module *module, const char *name);
/* Returns whether TEXT occurs anywhere in the file, as a name passed to dlopen() would. */
bool module_mentions(const Module *module, const char *text);
/* Returns whether BINARY is a library with main(), like libfl, which calls into its program. */
bool binary_supplies_main(const Binary *binary);
