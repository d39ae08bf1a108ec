/* Renders the fixes of a failure as changes to its command. */
#pragma once

#include "checks/link/failure.h"
#include "checks/link/revision.h"

/* MOVED holds the libraries that earlier revisions have moved to the end, and gets this one's. */
void fixes_apply(const LinkFailure *failure, Revision *revision, Map *moved);
