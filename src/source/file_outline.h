/*
 * The outline of one file as it is written. No header is included, no macro is expanded, and all
 * branches of conditionals are read.
 */
#pragma once

#include "source/outline.h"

typedef struct {
    const char *name; /* the header's name; with is_macro, the macro that expands to it */
    bool is_angled, is_macro, is_conditional;
} Include;

/*
 * A token inside a conditional has the flag TOKEN_IN_UNKNOWN_BRANCH, and also TOKEN_UNDER_CUDA if
 * the condition concerns CUDA.
 */
typedef struct {
    VEC(OutlineEntry) entries; /* including the file's macros */
    VEC(Include) includes;
    /*
     * One use of each identifier that occurs in a function body, an initializer or a macro, sorted
     * by atom. A use under a CUDA condition is preferred.
     */
    Tokens uses;
} FileOutline;

/* The result does not point into TEXT. */
FileOutline file_outline_read(Arena *arena, const char *text);

/* Returns a use of WORD in the file, or NULL if there is none. */
const Token *file_outline_use(const FileOutline *outline, Atom word);
