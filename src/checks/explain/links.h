/* Which link each diagnostic comes from. A parallel make mixes them, and people paste several
 * tries.
 */
#pragma once

#include "checks/explain/commands.h"
#include "diagnose/diagnostic.h"

typedef struct {
    const LoggedCommand *command; /* NULL for the diagnostics whose link the log does not show */
    Diagnostics diagnostics;
} FailedLink;

typedef VEC(FailedLink) FailedLinks;

FailedLinks failed_links(Arena *arena, const LoggedCommands *commands,
                         const Diagnostics *diagnostics);
