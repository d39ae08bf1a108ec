/* Adds a missing device link (nvcc -dlink) to a host link. */
#pragma once

#include "checks/link/failure.h"
#include "checks/link/revision.h"

void device_link_add(const LinkFailure *failure, Revision *revision);

/*
 * Returns the -gencode flags for the architectures that all relocatable inputs were compiled for.
 */
Strings common_architecture_flags(const LinkFailure *failure);
