/*
 * The symlinks that ldconfig and update-alternatives make when debs or rpms are installed. Where
 * they lead depends on which of the packages in view a machine has.
 */
#pragma once

#include "checks/audit/state.h"

/* Fills Audit.alternatives and Audit.configured_by. */
void system_links_index(Audit *audit);
/* What NEEDER gets for NAME on its clean machine, given what the search has FOUND. */
FoundLibrary system_links_follow(Audit *audit, const Image *image, const Module *needer,
                                 const char *name, const FoundLibrary *found);
