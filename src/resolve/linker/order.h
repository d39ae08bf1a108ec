/* Links that work in spite of the order of their inputs. */
#pragma once

#include "resolve/linker/linker.h"

/*
 * GNU ld and gold do not go back to an archive, or to a library under --as-needed. A later input
 * can still use what an earlier reference has taken from one. These are the objects and members
 * that have those earlier references, so that the link of JOB may fail if they lose one.
 */
LinkFiles linker_order_relies_on(Linker *linker, Arena *arena, const LinkJob *job);
