/*
 * Groups undefined symbols by link. A parallel make interleaves links, and people paste several
 * attempts.
 */
#pragma once

#include "checks/explain/commands.h"
#include "diagnose/diagnose.h"

typedef struct {
    const LoggedCommand *command; /* NULL for the symbols whose link the log does not show */
    UnresolvedSymbols undefs;
} FailedLink;

typedef VEC(FailedLink) FailedLinks;

/* The origin of each symbol in UNDEFS must be its Diagnostic. */
FailedLinks failed_links(Arena *arena, const LoggedCommands *commands,
                         const UnresolvedSymbols *undefs);
