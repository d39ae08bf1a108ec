/*
 * Models the symlinks that ldconfig and update-alternatives create when debs or rpms are installed.
 * Their targets depend on which of the given packages a clean machine has.
 */
#pragma once

#include "checks/audit/state.h"

/* Fills Audit.alternatives and Audit.configured_by. */
void system_links_index(Audit *audit);
/* Returns the library that NEEDER gets for NAME with those symlinks, or else FOUND. */
FoundLibrary system_links_follow(Audit *audit, const Image *image, const Module *needer,
                                 const char *name, const FoundLibrary *found);
