/* The variables and rules of one Makefile.am and the fragments that it includes. */
#pragma once

#include "project/automake/model.h"

/* One word of a value or a rule, and where it was written. */
typedef struct {
    const char *text;
    const char *file;
    const char *variable; /* NULL in a rule */
    unsigned line;
    Conditions conditions;
} MakeWord;

typedef VEC(MakeWord) MakeWords;

typedef struct {
    const char *dir;
    const char *top; /* of its own package, which may be bundled in another */
    Map variables;   /* to MakeWords, with all assignments taken together */
    MakeWords rules;
    size_t expanded_bytes;
    const char
        *exceeded_limit; /* the limit that it passed, after which nothing is expanded; or NULL */
} Makefile;

/* A fragment that cannot be read is added to AUTOMAKE's list of those. */
Makefile makefile_parse(Automake *automake, const char *path, const char *text);

/* WORDS, with the variables that the file defines replaced by their values. */
MakeWords makefile_expand(Arena *arena, Makefile *makefile, const MakeWords *words);

/* Whether make will expand WORD further, with what configure or one of make's functions gives. */
static inline bool makefile_is_open(const char *word)
{
    return strpbrk(word, "$@") != NULL;
}

/* The absolute path that an expanded word names; NULL if configure has a say in it. */
const char *makefile_path(const Automake *automake, const Makefile *makefile, const char *word);
