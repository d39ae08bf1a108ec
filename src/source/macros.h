/*
 * What the tree's macros could come to, where they cannot be expanded: a macro stands for all the
 * words that any of its definitions lead to, which is enough to rule a name in or out.
 */
#pragma once

#include "source/sources.h"

/* Whether MACRO glues words together, itself or through other macros. */
bool macro_pastes(Sources *sources, Identifier *macro);
/* Whether every definition of MACRO has its arguments compiled as they stand. */
bool macro_keeps_arguments(const Identifier *macro);
/* Whether a definition of MACRO may stand for several arguments. */
bool macro_has_comma(const Identifier *macro);

/*
 * Whether the macros at SOURCE's file scope could define NAME though its outline does not, given
 * the -D options among FLAGS (which may be NULL).
 */
bool source_could_make(Sources *sources, const Source *source, const Strings *flags,
                       const char *name);

/* Whether a declaration or definition of NAME has the word or string MARK, perhaps by a macro. */
bool is_marked_with(Sources *sources, const char *name, const char *mark);
