/* The variables and rules of one Makefile.am and the fragments that it includes. */
#pragma once

#include "project/automake/automake.h"

/* One word of a value or a rule, and where it was written. */
typedef struct {
    const char *text;
    const char *file;
    const char *variable; /* NULL in a rule */
    Guard guard;
} Word;

typedef VEC(Word) Words;

typedef struct {
    const char *dir;
    const char *top; /* of its own package, which may be bundled in another */
    Map variables;   /* to Words, with all assignments taken together */
    Words rules;
    size_t expanded_bytes;
    const char *excess; /* the limit that it passed, after which nothing is expanded; or NULL */
} Makefile;

/* A fragment that cannot be read is added to AUTOMAKE's list of those. */
Makefile makefile_parse(Automake *automake, const char *path, const char *text);

/* WORDS, with the variables that the file defines replaced by their values. */
Words makefile_expand(Arena *arena, Makefile *makefile, const Words *words);

/* The absolute path that an expanded word names; NULL if configure has a say in it. */
const char *makefile_path(const Automake *automake, const Makefile *makefile, const char *word);
