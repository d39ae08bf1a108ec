/* What Libtool makes of a link command before the compiler sees it. */
#pragma once

#include "resolve/linker/state.h"

typedef struct {
    CommandLine line; /* with libraries in the place of .la files, and objects in that of .lo */
    Strings origins;  /* for each of its arguments, the word of the command that it comes from */
} LibtoolLink;

LibtoolLink libtool_expand(Linker *linker, const CommandLine *line, const char *dir);
