/*
 * The definitions that a log shows. People paste the output of nm, and lld and MSVC suggest similar
 * names.
 */
#pragma once

#include "diagnose/diagnose.h"

typedef struct {
    const char *name; /* raw or demangled */
    const char *file; /* or NULL */
    bool is_local;
} ShownSymbol;

typedef VEC(ShownSymbol) ShownSymbols;

/* Adds the definitions that nm lists in the cleaned TEXT. */
void shown_symbols_read(Arena *arena, const char *text, ShownSymbols *symbols);

/* Returns SYMBOLS as one object for each file, for the rules that compare names. */
Binaries shown_symbols_as_objects(Arena *arena, const ShownSymbols *symbols);
