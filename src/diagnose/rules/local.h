/* What this machine has in its toolkits and system folders. Nothing is run. */
#pragma once

#include "diagnose/rules/rule.h"

LocalMachine *local_machine_create(Arena *arena, const Evidence *evidence);

/* The file that -lNAME would give there, or NULL. */
const char *local_library(LocalMachine *local, const char *name);
/* A libNAME.so.N, or NULL. */
const char *local_release(LocalMachine *local, const char *name);
/* The folder in which an #include would find HEADER, or NULL. */
const char *local_header_dir(LocalMachine *local, const char *header);
/* The newest installed toolkit from release FROM up to BEFORE; NULL if none, or if both are NULL.
 */
const Toolkit *local_toolkit_between(LocalMachine *local, const char *from, const char *before);
/* Whether what is absent here was absent where the tool ran. */
bool local_is_conclusive(const LocalMachine *local);
