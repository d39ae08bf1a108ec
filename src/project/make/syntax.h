/* The statements of a makefile or Makefile.am, with their places, for those who edit it. */
#pragma once

#include "project/build_file.h"

typedef enum {
    MAKE_ASSIGNMENT,
    MAKE_RULE,
    MAKE_RECIPE,      /* one line of the rule before it */
    MAKE_CONDITIONAL, /* if, ifeq, else and their like; not endif */
    MAKE_INCLUDE,
} MakeStatementKind;

typedef struct {
    MakeStatementKind kind;
    const BuildFile *file;
    Extent extent;    /* with its continuation lines, and without its comment */
    BuildWords names; /* the variable, the targets, or the keyword */
    BuildWords words; /* the rest; those of a function call stand each by itself */
    unsigned depth;   /* of the conditionals around it; for one of those, around its body */
} MakeStatement;

typedef VEC(MakeStatement) MakeStatements;
typedef VEC(const MakeStatement *) MakeStatementRefs;

const MakeStatements *make_statements(BuildFile *file);

/* The variable of an assignment; "" for any other statement. */
const char *make_variable_of(const MakeStatement *statement);
/* The names of the variables that TEXT refers to. */
Strings make_references(Arena *arena, const char *text);

/* Adds TEXT after WORD, or at the end of STATEMENT if WORD is NULL. */
void make_add_word(Fix *fix, const MakeStatement *statement, const BuildWord *word,
                   const char *text);
/* Takes WORD out, with what parts it from the word before. */
void make_remove_word(Fix *fix, const MakeStatement *statement, const BuildWord *word);

/* The arguments of a command, as a makefile must spell them. */
const char *make_spelling(Arena *arena, const Strings *arguments);
