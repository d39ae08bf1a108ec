/* Finds the installed C++ compilers that nvcc could use as its host compiler. */
#pragma once

#include "system/toolkit.h"

/*
 * Returns the paths of the g++ and clang++ compilers for the triple HOST, or for this machine if
 * HOST is NULL. GCC comes first, and within a directory the newest version comes first.
 */
Strings host_compilers_installed(Arena *arena, const char *host);
/* Returns the COMPILERS whose version TOOLKIT supports. Only their preprocessors are run. */
Strings host_compilers_accepted(const Context *context, const Toolkit *toolkit,
                                const Strings *compilers);
