/*
 * Hides from the loader's search the files that a package's clean machine would not have. This lets
 * the loader's model search this machine, instead of a clean machine that we would have to build.
 */
#pragma once

#include "checks/audit/state.h"

/* For Loader.is_visible: returns whether the clean machine has CANDIDATE. DATA is the Audit. */
bool search_filter_accepts(void *data, const Image *image, const Module *needer, const char *name,
                           const LibraryCandidate *candidate);
/* Like search_filter_accepts(), for a LIBRARY that is already open. */
bool search_filter_accepts_module(Audit *audit, const Image *image, const Module *needer,
                                  const Module *library);

/* Returns the tree's file that would satisfy MISSING and is nearest to its needer, or NULL. */
const Module *copy_in_tree(Audit *audit, const Image *image, const MissingLibrary *missing);
