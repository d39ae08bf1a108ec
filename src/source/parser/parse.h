/*
 * A parser for C with scopes and types, as gcc and clang have them on x86-64 Linux. It has two
 * answers: the unit compiles, and has this symbol table; or the compiler must be asked.
 */
#pragma once

#include "binary/binary.h"
#include "source/preprocessor/preprocess.h"
#include "source/text_symbols.h"

typedef struct {
    const char *failure; /* why the compiler must be asked; or NULL */
    Token failure_at;
    /*
     * All that the object defines for others, and at least all that it refers to, whatever the
     * optimizer does. Its static functions and variables are there as local symbols.
     */
    Symbols symbols;
} ParsedUnit;

/* Memory that one thread uses for unit after unit. */
typedef struct Parser Parser;

Parser *parser_create(Arena *arena);

/* UNIT must have no failure. The result lives in ARENA. */
ParsedUnit parse_unit(Parser *parser, Arena *arena, const Preprocessed *unit,
                      const Dialect *dialect);

/*
 * For a UNIT that was preprocessed with Unknowns. It checks nothing, takes an unknown name for a
 * type, an attribute or a function by where it stands, and passes over what it cannot parse.
 */
TextSymbols parse_text(Parser *parser, Arena *arena, const Preprocessed *unit,
                       const Dialect *dialect);
