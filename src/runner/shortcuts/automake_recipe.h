/* Interprets Automake's recipe for compiling one unit, without starting a shell. */
#pragma once

#include "base/str.h"

typedef struct {
    Strings command; /* the compiler or Libtool command, after shell expansion */
    /* On success, the first file must be renamed to the second. Both may be NULL. */
    const char *new_dependencies, *dependencies;
} AutomakeRecipe;

/* A cheap test that rules out most other recipes. */
bool may_be_automake_recipe(const char *text);

/* Parses TEXT, a shell command to be run in DIR. Returns false unless all of it is recognized. */
bool automake_recipe_read(Arena *arena, const char *text, const char *dir, AutomakeRecipe *recipe);
