/* The simple commands in a recipe, as the shell is given it. Nothing is expanded or run. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *raw;       /* as the shell would be given it */
    const char *text;      /* without its quotes */
    bool has_substitution; /* a variable or a command, so that only a shell can tell its value */
} RecipeWord;

/* Without redirections, and without the keywords that lead up to it. */
typedef VEC(RecipeWord) RecipeCommand;
typedef VEC(RecipeCommand) RecipeCommands;

/* LINE is one line of a recipe, with its continuation lines. */
RecipeCommands recipe_commands(Arena *arena, const char *line);
