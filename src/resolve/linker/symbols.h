/* Symbol resolution: which members and libraries a link takes, and what is then left undefined. */
#pragma once

#include "resolve/linker/linker.h"

typedef struct {
    const char *name; /* after --wrap */
    const LinkFile *referrer;
    bool is_hidden; /* the reference is, so no shared library can satisfy it */
} UndefinedSymbol;

typedef VEC(UndefinedSymbol) UndefinedSymbols;

/* Each name once for each file that refers to it, whether or not the link may leave it open. */
UndefinedSymbols linker_undefined(Linker *linker, Arena *arena, const LinkJob *job);
