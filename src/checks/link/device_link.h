/* The nvcc -dlink that a host link lacks. */
#pragma once

#include "checks/link/failure.h"
#include "checks/link/revision.h"

void device_link_add(const LinkFailure *failure, Revision *revision);

/* The flags that ask for every architecture that all relocatable inputs were compiled for. */
Strings common_architecture_flags(const LinkFailure *failure);
