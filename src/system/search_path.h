/* Queries a compiler for its library search path. */
#pragma once

#include "base/context.h"

/* Appends to DIRS the existing directories that the COMPILER command searches after those of -L. */
bool compiler_library_dirs(const Context *context, Strings compiler, Strings *dirs, Error *error);
