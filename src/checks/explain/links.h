/* Which link misses each symbol. A parallel make mixes them, and people paste several tries. */
#pragma once

#include "checks/explain/commands.h"
#include "diagnose/diagnose.h"

typedef struct {
    const LoggedCommand *command; /* NULL for the symbols whose link the log does not show */
    UnresolvedSymbols undefs;
} FailedLink;

typedef VEC(FailedLink) FailedLinks;

/* The origin of each symbol is its Diagnostic. */
FailedLinks failed_links(Arena *arena, const LoggedCommands *commands,
                         const UnresolvedSymbols *undefs);
