/* The mutually recursive files of the preprocessor. */
#pragma once

#include "source/preprocessor/state.h"

/* directives.c */

/* Obeys directives until there is more text. False at the end of the outermost open file. */
bool directives_advance(Preprocessor *pp);

/* include.c */

void include_set_search_path(Preprocessor *pp);
void include_enter(Preprocessor *pp, IncludedFile included, size_t next_dir);
/* For the -include option. */
void include_forced(Preprocessor *pp, const char *name);
void include_directive(Preprocessor *pp, const Part *part);
/* Reads the operand of __has_include, with its parentheses. */
bool include_exists(Preprocessor *pp, const Token *site, bool is_next);

/* expand.c */

/* Until the next, RANGE is all that there is to read. Its tokens get the present file's place. */
void expand_start_line(Preprocessor *pp, TokenRange range);
void expand_end_line(Preprocessor *pp);
/* These give a TOKEN_END at the end. */
Token expand_next(Preprocessor *pp);
Token expand_next_unexpanded(Preprocessor *pp);
/* The next token if it is ATOM, without passing a directive. */
bool expand_accept(Preprocessor *pp, Atom atom);
/* Appends all that is left of the outermost open file to the result. */
void expand_file(Preprocessor *pp);
/* ARGUMENT with its macros expanded. */
TokenRange expand_argument(Preprocessor *pp, TokenRange argument);
/* Moves the tokens from START on off the stack. */
TokenRange expand_pop_tokens(Preprocessor *pp, size_t start);

/* substitute.c */

typedef struct {
    TokenRange written, expanded; /* the second has no first token until it is needed */
} MacroArgument;

typedef struct {
    const Macro *macro;
    Token site; /* its name, with the line that __LINE__ gives in it */
    MacroArgument *arguments;
    bool lacks_variadic; /* not even an empty one was given */
} MacroCall;

/* The body with the arguments put in, and # and ## applied. */
TokenRange substitute(Preprocessor *pp, const MacroCall *call);

/* builtin_macros.c */

/* Replaces TOKEN by what it stands for. False if that is nothing. */
bool builtin_macro_expand(Preprocessor *pp, BuiltinMacro builtin, Token *token);

/* condition.c */

typedef struct {
    bool holds, is_unknown, depends_on_cuda;
} ConditionValue;

ConditionValue condition_value(Preprocessor *pp, TokenRange tokens);
/* That of #ifdef NAME. */
ConditionValue condition_is_defined(Preprocessor *pp, Atom name);

/* unknowns.c, which has the work of directives.c and expand.c that differs with Unknowns */

/* For any directive from #if to #endif. */
void unconfigured_branch(Preprocessor *pp, const Part *part);
void unconfigured_define(Preprocessor *pp, const Part *part);
/* Gives the TOKENS of a macro's expansion the conditions of its call and its definition. */
void unconfigured_mark_expansion(Preprocessor *pp, const MacroCall *call, Token *tokens,
                                 size_t count);
/* Notes that a definition may be made from these words in a way that is not seen. */
void unconfigured_note_words(Preprocessor *pp, TokenRange words);

/* pragmas.c */

/* Obeys one that is for the preprocessor, and adds any other to the result. */
void pragma_handle(Preprocessor *pp, const Token *site, TokenRange words);
