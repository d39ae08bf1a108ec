/* Rewrites a Libtool link command into the command that Libtool would pass to the compiler. */
#pragma once

#include "resolve/linker/state.h"

typedef struct {
    CommandLine line; /* with .la files replaced by libraries, and .lo files by objects */
    Strings origins;  /* for each argument, the original word that it came from; or NULL */
} LibtoolLink;

LibtoolLink libtool_expand(Linker *linker, const CommandLine *line, const char *dir);
