/* The outline of one file as it is written: nothing is included or expanded, and all branches are
 * read. */
#pragma once

#include "source/outline.h"

typedef struct {
    const char *name; /* or the macro that gives it */
    bool is_angled, is_macro, is_conditional;
} Include;

/* A token in a branch has TOKEN_IN_UNKNOWN_BRANCH, and TOKEN_UNDER_CUDA where that applies. */
typedef struct {
    VEC(OutlineEntry) entries; /* with its macros */
    VEC(Include) includes;
    /* One use of each word in the bodies of functions, initializers and macros; one under CUDA if
     * any. */
    Tokens uses;
} FileOutline;

/* TEXT is not needed afterwards. */
FileOutline file_outline_read(Arena *arena, const char *text);

/* NULL if it has none. */
const Token *file_outline_use(const FileOutline *outline, Atom word);
