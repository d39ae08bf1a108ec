/* The C++ compilers on this machine that nvcc could use. */
#pragma once

#include "system/toolkit.h"

/* Those for the triple HOST, or for this machine if it is NULL: each once, GCC's newest first. */
Strings host_compilers_installed(Arena *arena, const char *host);
/* Those of COMPILERS whose release TOOLKIT supports. No kernel is compiled. */
Strings host_compilers_accepted(const Context *context, const Toolkit *toolkit,
                                const Strings *compilers);
