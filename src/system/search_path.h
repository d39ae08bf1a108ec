/* Where the linker looks for libraries. */
#pragma once

#include "base/context.h"

/* The folders that this compiler command searches after those given with -L, as it reports them. */
bool compiler_library_dirs(const Context *context, Strings compiler, Strings *dirs, Error *error);
