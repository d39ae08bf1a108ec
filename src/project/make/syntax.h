/* The statements of a makefile or Makefile.am, with the offsets that edits need. */
#pragma once

#include "project/build_file.h"

typedef enum {
    MAKE_ASSIGNMENT,
    MAKE_RULE,
    MAKE_RECIPE,      /* one line of the preceding rule's recipe */
    MAKE_CONDITIONAL, /* if, ifeq, else and similar, but not endif */
    MAKE_INCLUDE,
} MakeStatementKind;

typedef struct {
    MakeStatementKind kind;
    const BuildFile *file;
    Extent extent;    /* with its continuation lines, and without its comment */
    BuildWords names; /* the variable, the targets, or the keyword */
    BuildWords words; /* the rest; the arguments of a function call are separate words */
    unsigned depth;   /* the number of enclosing conditionals; a conditional counts itself */
} MakeStatement;

typedef VEC(MakeStatement) MakeStatements;
typedef VEC(const MakeStatement *) MakeStatementRefs;

const MakeStatements *make_statements(BuildFile *file);

/* Returns the variable of an assignment, or "" for any other statement. */
const char *make_variable_of(const MakeStatement *statement);
/* Returns the names of the variables that TEXT refers to. */
Strings make_references(Arena *arena, const char *text);

/* Adds TEXT after WORD, or at the end of STATEMENT if WORD is NULL. */
void make_add_word(Fix *fix, const MakeStatement *statement, const BuildWord *word,
                   const char *text);
/* Removes WORD and the white space before it. */
void make_remove_word(Fix *fix, const MakeStatement *statement, const BuildWord *word);

/* Returns the ARGUMENTS of a command, quoted for the shell and escaped for make. */
const char *make_spelling(Arena *arena, const Strings *arguments);
