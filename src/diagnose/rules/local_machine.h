/* Searches this machine's toolkits and system directories. No program is run. */
#pragma once

#include "diagnose/rules/rule.h"

LocalMachine *local_machine_create(Arena *arena, const Evidence *evidence);

/* Returns the file that -lNAME would find in those directories, or NULL. */
const char *local_library(LocalMachine *local, const char *name);
/* Returns the path of any libNAME.so.N, or NULL. */
const char *local_release(LocalMachine *local, const char *name);
/* Returns a directory in which an #include would find HEADER, or NULL. */
const char *local_header_dir(LocalMachine *local, const char *header);
/*
 * Returns the newest installed toolkit whose version is at least FROM and less than BEFORE, or
 * NULL. Either bound may be NULL; if both are, the result is NULL.
 */
const Toolkit *local_toolkit_between(LocalMachine *local, const char *from, const char *before);
/* Returns whether a file that is absent here was also absent where the tool ran. */
bool local_is_conclusive(const LocalMachine *local);
