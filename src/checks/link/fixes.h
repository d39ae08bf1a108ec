/* Applies the fixes of a failure to its command. */
#pragma once

#include "checks/link/failure.h"
#include "checks/link/revision.h"

/* MOVED is the set of libraries that earlier revisions have moved to the end. This adds to it. */
void fixes_apply(const LinkFailure *failure, Revision *revision, Map *moved);
