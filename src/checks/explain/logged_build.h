/* One link that failed, as far as a log shows it. */
#pragma once

#include "base/map.h"
#include "checks/explain/contents.h"
#include "checks/explain/links.h"

/* What the commands of a log make and use. */
typedef struct {
    Map producers;    /* input_key() of an output -> the LoggedCommand that made it */
    Strings left_out; /* sources that were compiled, and went into nothing */
} LoggedBuild;

LoggedBuild logged_build_of(Arena *arena, const Log *log);

/* COMMAND may be NULL. */
LoggedLink logged_link_of(Arena *arena, const Log *log, const LoggedBuild *build,
                          const LoggedCommand *command);
/* The NAME of each library on its line, or added by its driver. */
Strings linked_libraries(Arena *arena, const LoggedCommand *command);

/* Gives a symbol of unresolved_symbols_in() the file that tells most, its object and its source. */
void place_reference(Arena *arena, const LoggedBuild *build, UnresolvedSymbol *undef);
