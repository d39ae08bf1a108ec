/* Finds the rule of a hand-written makefile that makes a file, and the variables that it uses. */
#pragma once

#include "project/make/syntax.h"

/* One makefile together with the files that it includes. */
typedef struct {
    const char *dir; /* where make runs it, relative to the top of the tree */
    MakeStatementRefs statements;
    Map assignments; /* from each variable to its MakeStatementRefs */
} MakefileSet;

typedef struct {
    const MakefileSet *makefiles;
    const MakeStatement *head;   /* the line with the targets; NULL if no rule was found */
    const MakeStatement *recipe; /* the line that runs the compiler, linker or archiver; or NULL */
    /* Head, recipe and the assignments of all the variables that they use. */
    MakeStatementRefs inputs;
} MakeRule;

/* Returns the rule that links OUTPUT or the object of USER, preferably both. Either may be NULL. */
MakeRule make_link_rule(Project *project, const char *user, const char *output);
/* Returns the rule that compiles the source at PATH, or that makes the object at PATH. */
MakeRule make_compile_rule(Project *project, const char *path);

/* Returns TEXT with its variables expanded. What only make can compute becomes "*". */
const char *make_expand(const MakefileSet *makefiles, Arena *arena, const char *text);
/* Whether WORD is the literal name of one source or object. */
bool make_is_source_or_object(const char *word);
