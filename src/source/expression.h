/* The value of an #if's expression, where some of its macros may be unknown. */
#pragma once

#include "source/condition.h"

typedef struct {
    bool is_known;
    long long number;
} Constant;

typedef struct {
    Truth is_defined;
    Constant value;
} MacroValue;

typedef MacroValue MacroLookup(void *data, const Token *name);

/* Evaluates all that is left of LEXER. What is malformed, or calls a macro, is unknown. */
Constant expression_value(Lexer *lexer, MacroLookup *lookup, void *data);

/* Whether the condition of this #if, #ifdef, #elif or the like holds. That of #else does. */
Truth directive_truth(const Token *directive, MacroLookup *lookup, void *data);
