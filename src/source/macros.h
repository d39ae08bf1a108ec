/*
 * What the tree's macros could come to. Nothing is expanded: a macro stands for all the words that
 * any of its definitions lead to, which is enough to rule a name in or out.
 */
#pragma once

#include "source/sources.h"

/* Whether the macro NAME glues words together, itself or through other macros. */
bool macro_pastes(Sources *sources, const char *name);

/*
 * Whether the macros at SOURCE's file scope could define NAME without its being spelled out there,
 * given FLAGS (which may be NULL) on the compiler's command line.
 */
bool source_could_make(Sources *sources, const Source *source, const Strings *flags,
                       const char *name);

/* Whether a declaration or definition of NAME is marked with this VISIBILITY, quotes included. */
bool is_marked_with(Sources *sources, const char *name, const char *visibility);
