/* Lists the symbols that a link leaves undefined. */
#pragma once

#include "resolve/linker/linker.h"

typedef struct {
    const char *name; /* the name after --wrap is applied */
    const LinkFile *referrer;
    bool is_hidden; /* the reference is hidden, so no shared library can satisfy it */
} UndefinedSymbol;

typedef VEC(UndefinedSymbol) UndefinedSymbols;

/*
 * Returns each undefined symbol once for every file that refers to it. The undefined symbols of
 * objects are included even if the link allows them.
 */
UndefinedSymbols linker_undefined(Linker *linker, Arena *arena, const LinkJob *job);
