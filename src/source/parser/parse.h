/*
 * A parser for the C that gcc and clang accept on x86-64 Linux. It reports either that a unit
 * compiles and has a given symbol table, or that the compiler must be run to find out.
 */
#pragma once

#include "source/parser/result.h"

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
