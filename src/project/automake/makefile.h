/* The variables and rules of one Makefile.am and the fragments that it includes. */
#pragma once

#include "project/automake/model.h"

/* One word of a value or a rule, and where it was written. */
typedef struct {
    const char *text;
    const char *file;
    const char *variable; /* the variable that it is assigned to; NULL in a rule */
    unsigned line;
    Conditions conditions;
} MakeWord;

typedef VEC(MakeWord) MakeWords;

typedef struct {
    const char *dir;
    const char *top; /* the top of its package, which may be bundled in another package */
    Map variables;   /* from a name to MakeWords, with all assignments concatenated */
    MakeWords rules;
    size_t expanded_bytes;
    const char *exceeded_limit; /* describes the limit that stopped the expansion, or NULL */
} Makefile;

/* Parses TEXT, the Makefile.am at PATH. Fragments that cannot be read are recorded in AUTOMAKE. */
Makefile makefile_parse(Automake *automake, const char *path, const char *text);

/* Returns WORDS with every variable that the file defines replaced by its value. */
MakeWords makefile_expand(Arena *arena, Makefile *makefile, const MakeWords *words);

/*
 * Whether WORD still contains a substitution by configure, an unknown variable or a function call.
 */
static inline bool makefile_is_unexpanded(const char *word)
{
    return strpbrk(word, "$@") != NULL;
}

/* Returns the absolute path that an expanded WORD names, or NULL if it depends on configure. */
const char *makefile_path(const Automake *automake, const Makefile *makefile, const char *word);
