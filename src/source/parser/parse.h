/*
 * A parser for the C that gcc and clang accept on x86-64 Linux. It reports either that a unit
 * compiles and has a given symbol table, or that the compiler must be run to find out.
 */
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

Parser *parser_create(Arena *arena);

/* UNIT must have no failure. The result lives in ARENA. */
ParsedUnit parse_unit(Parser *parser, Arena *arena, const Preprocessed *unit,
                      const Dialect *dialect);

/*
 * Parses a UNIT that was preprocessed in unconfigured mode. It checks nothing, guesses from the
 * context whether an unknown name is a type, an attribute or a function, and skips what it cannot
 * parse.
 */
TextSymbols parse_text(Parser *parser, Arena *arena, const Preprocessed *unit,
                       const Dialect *dialect);
