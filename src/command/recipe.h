/* Splits the shell text of a make recipe into simple commands. Nothing is expanded or run. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *raw;       /* as written, with its quotes */
    const char *text;      /* without its quotes */
    bool has_substitution; /* it has a variable or command substitution, so its value is unknown */
} RecipeWord;

/* The words of one simple command, without redirections and leading keywords such as `then`. */
typedef VEC(RecipeWord) RecipeCommand;
typedef VEC(RecipeCommand) RecipeCommands;

/* Returns the commands of LINE, which is one line of a recipe with its continuation lines. */
RecipeCommands recipe_commands(Arena *arena, const char *line);
