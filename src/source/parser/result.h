/* The types that the parser shares with its callers. */
#pragma once

#include "binary/binary.h"
#include "source/preprocessor/preprocess.h"
#include "source/text_symbols.h"

typedef struct {
    const char *failure; /* why the compiler must be run, or NULL */
    Token failure_at;
    /*
     * Every external definition of the object, and a superset of its undefined symbols at any
     * optimization level. Static functions and variables appear as local symbols.
     */
    Symbols symbols;
} ParsedUnit;

/* One thread's parser, which is reused from one unit to the next. */
typedef struct Parser Parser;
