/* Hides from the loader's search the files that a package's clean machine would not have. */
#pragma once

#include "checks/audit/state.h"

/* For Loader.is_visible, with the Audit as DATA. */
bool search_filter_accepts(void *data, const Image *image, const Module *needer, const char *name,
                           const LibraryCandidate *candidate);
/* The same for a LIBRARY of the tree. */
bool search_filter_accepts_module(Audit *audit, const Image *image, const Module *needer,
                                  const Module *library);

/* The file of the tree that would do for MISSING, the nearest if there are several; or NULL. */
const Module *copy_in_tree(Audit *audit, const Image *image, const MissingLibrary *missing);
