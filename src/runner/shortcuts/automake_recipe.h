/* The lines that Automake writes to compile one unit, read without a shell. */
#pragma once

#include "base/str.h"

typedef struct {
    Strings command; /* the compiler or Libtool, with its arguments as the shell would give them */
    /* The first is to be renamed to the second if the command succeeds. NULL if there are none. */
    const char *new_dependencies, *dependencies;
} AutomakeRecipe;

/* A quick test. */
bool may_be_automake_recipe(const char *text);

/* False unless all of TEXT, which a shell is to run in DIR, is understood. */
bool automake_recipe_read(Arena *arena, const char *text, const char *dir, AutomakeRecipe *recipe);
