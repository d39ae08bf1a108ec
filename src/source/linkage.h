/* Which kind of symbol a name of C++ or CUDA text gets. */
#pragma once

#include "source/view.h"

SymbolForm symbol_form(View *view, Identifier *identifier);

/* Whether a macro, or the latest view's way to SOURCE, may put PLACE in an extern "C" block. */
bool is_in_c_linkage(Sources *sources, Source *source, const char *place);
