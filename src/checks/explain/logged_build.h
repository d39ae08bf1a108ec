/* Reconstructs as much of a build and its failed links as a log shows. */
#pragma once

#include "base/map.h"
#include "checks/explain/contents.h"
#include "checks/explain/links.h"

/* What the commands of a log produce and use. */
typedef struct {
    Map producers;    /* from input_key() of an output to the LoggedCommand that made it */
    Strings left_out; /* the sources that were compiled, but not linked or archived */
} LoggedBuild;

LoggedBuild logged_build_of(Arena *arena, const Log *log);

/* Returns the evidence about the link COMMAND, which is NULL if the log does not show it. */
LoggedLink logged_link_of(Arena *arena, const Log *log, const LoggedBuild *build,
                          const LoggedCommand *command);
/* Returns the NAME of each -lNAME that COMMAND has, or that its driver adds. */
Strings linked_libraries(Arena *arena, const LoggedCommand *command);

/* Sets the file, object and source of a symbol from unresolved_symbols_in(). */
void place_reference(Arena *arena, const LoggedBuild *build, UnresolvedSymbol *undef);
