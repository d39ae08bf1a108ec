/* The commands of a CMakeLists.txt, as they are written. Nothing is evaluated. */
#pragma once

#include "project/build_file.h"

typedef struct CmakeBlock CmakeBlock;

/* A branch of an if(), or the body of a loop, function or macro. */
struct CmakeBlock {
    const CmakeBlock *outer;
    const char *condition; /* the condition for taking this branch; NULL for a body */
    const char *otherwise; /* the condition for reaching the next branch */
};

typedef struct {
    const BuildFile *file;
    const char *name; /* in lower case */
    BuildWords arguments;
    Extent extent;
    const CmakeBlock *block; /* NULL at the top level */
} CmakeCommand;

typedef VEC(CmakeCommand) CmakeCommands;

const CmakeCommands *cmake_commands(BuildFile *file);

/* Returns the argument at INDEX, or "" if COMMAND has too few. */
const char *cmake_argument(const CmakeCommand *command, size_t index);
/* Returns the first argument that equals TEXT, or NULL. */
const BuildWord *cmake_find_argument(const CmakeCommand *command, const char *text);
/* Whether INNER is OUTER, or lies inside it. */
bool cmake_block_within(const CmakeBlock *inner, const CmakeBlock *outer);
/* Returns TEXT as a single argument, quoted if necessary. */
const char *cmake_quote(Arena *arena, const char *text);
