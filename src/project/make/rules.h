/* Which rule of a hand-written makefile makes a file, and which variables go into it. */
#pragma once

#include "project/make/syntax.h"

/* One makefile, with those that it includes. */
typedef struct {
    const char *dir; /* where make runs it, from the top of the tree */
    MakeStatementRefs statements;
    Map assignments; /* from each variable to its MakeStatementRefs */
} MakefileSet;

typedef struct {
    const MakefileSet *makefiles;
    const MakeStatement *head;   /* NULL if no rule was found */
    const MakeStatement *recipe; /* the line that runs the compiler, linker or archiver; or NULL */
    MakeStatementRefs inputs;    /* those two, and the assignments of all that they refer to */
} MakeRule;

/* The rule that links OUTPUT, or else one that links the object of USER. Either may be NULL. */
MakeRule make_link_rule(Project *project, const char *user, const char *output);
/* The rule that compiles the source, or makes the object, at PATH. */
MakeRule make_compile_rule(Project *project, const char *path);

/* TEXT with the values of its variables. What only make can tell becomes "*". */
const char *make_expand(const MakefileSet *makefiles, Arena *arena, const char *text);
/* Whether WORD is the name of one object or source. */
bool make_is_source_or_object(const char *word);
