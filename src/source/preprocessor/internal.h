/*
 * What the mutually recursive files of the preprocessor call in each other. The recursion is in the
 * language: directives expand macros, the arguments of a macro may contain directives, and built-in
 * macros such as _Pragma and __has_include read more tokens.
 */
#pragma once

#include "source/preprocessor/state.h"

/* directives.c */

/* Executes directives until it reaches text. Returns false at the end of the outermost file. */
bool directives_advance(Preprocessor *pp);

/* include.c */

void include_set_search_path(Preprocessor *pp);
void include_enter(Preprocessor *pp, IncludedFile included, size_t next_dir);
/* Opens the file of an -include option. */
void include_forced(Preprocessor *pp, const char *name);
void include_directive(Preprocessor *pp, const Part *part);
/* Reads the parenthesized operand of __has_include, and returns whether that header exists. */
bool include_exists(Preprocessor *pp, const Token *site, bool is_next);

/* expand.c */

/* Restricts the input to RANGE, the operands of a directive, until expand_end_line(). */
void expand_start_line(Preprocessor *pp, TokenRange range);
void expand_end_line(Preprocessor *pp);
/* These return the next token, or a TOKEN_END at the end of the input. */
Token expand_next(Preprocessor *pp);
Token expand_next_unexpanded(Preprocessor *pp);
/* Consumes the next token if it is ATOM. Does not look past a directive. */
bool expand_accept(Preprocessor *pp, Atom atom);
/* Expands the rest of the outermost open file into the result. */
void expand_file(Preprocessor *pp);
/* Returns ARGUMENT with its macros expanded. */
TokenRange expand_argument(Preprocessor *pp, TokenRange argument);
/* Pops the tokens from index START upwards off pp->stack, and returns a copy of them. */
TokenRange expand_pop_tokens(Preprocessor *pp, size_t start);

/* substitute.c */

typedef struct {
    TokenRange written, expanded; /* expanded.first is NULL until it is first needed */
} MacroArgument;

typedef struct {
    const Macro *macro;
    Token site; /* the macro's name, with the line that __LINE__ has in the expansion */
    MacroArgument *arguments;
    bool lacks_variadic; /* the variadic argument is absent, not just empty */
} MacroCall;

/* Returns the macro's body with the arguments substituted, and # and ## applied. */
TokenRange substitute(Preprocessor *pp, const MacroCall *call);

/* builtin_macros.c */

/* Replaces TOKEN by the value of the built-in macro. Returns false if there is no value. */
bool builtin_macro_expand(Preprocessor *pp, BuiltinMacro builtin, Token *token);

/* condition.c */

typedef struct {
    bool holds, is_unknown, depends_on_cuda;
} ConditionValue;

ConditionValue condition_value(Preprocessor *pp, TokenRange tokens);
/* Evaluates #ifdef NAME. */
ConditionValue condition_is_defined(Preprocessor *pp, Atom name);

/* unconfigured.c */

/* Executes any conditional directive, from #if to #endif. */
void unconfigured_branch(Preprocessor *pp, const Part *part);
void unconfigured_define(Preprocessor *pp, const Part *part);
/* Adds the conditions of a macro's call and of its definition to the TOKENS of its expansion. */
void unconfigured_mark_expansion(Preprocessor *pp, const MacroCall *call, Token *tokens,
                                 size_t count);
/* Notes that an unknown macro or a skipped branch may make a definition from these WORDS. */
void unconfigured_note_words(Preprocessor *pp, TokenRange words);

/* pragmas.c */

/* Executes a pragma that is meant for the preprocessor, and appends any other to the result. */
void pragma_handle(Preprocessor *pp, const Token *site, TokenRange words);
