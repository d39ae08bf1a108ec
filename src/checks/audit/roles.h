/* What a file is for, as far as its name, its place and its symbols tell. */
#pragma once

#include "diagnose/libraries.h"
#include "resolve/loader/loader.h"

/* Whether it is made to be linked with, as against opened by a host. */
bool module_is_library(Arena *arena, const Module *module);
/* lib/ucx/libuct_cuda.so.0 is named as a library, but lies where no linker looks. So does
 * plugins/libx.so. */
bool module_is_below_library_folder(Arena *arena, const Module *module);
/* Whether USER names LIBRARY in DT_NEEDED. */
bool module_needs(const Module *user, const Module *library);
/* Whether the library NAME is the C library's or a compiler's, such as any process may have. */
bool library_is_runtime(const char *name);
/* Returns the row of the table of known libraries for the file name FILE, or NULL. */
const KnownLibrary *known_library_of_file(Arena *arena, const char *file);
/* Whether it is a library of an MCA project that opens, or holds, that project's components. */
bool module_is_mca_core(const Module *module);
bool name_is_mca_core(const char *name);
/* The MCA component that it is, by the name of its file; or NULL. */
const char *module_component(Arena *arena, const Module *module);

/* Whether it exports a name that starts as NAME does, up to the first underscore. */
bool module_exports_namespace(const Module *module, const char *name);
/* Whether TEXT occurs anywhere in the file, as a name that it passes to dlopen() would. */
bool module_mentions(const Module *module, const char *text);
/* A library that has main(), as libfl does, calls into whichever program is linked with it. */
bool binary_supplies_main(const Binary *binary);
