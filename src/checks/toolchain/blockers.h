/* What keeps an MPI that was built with CUDA from taking device pointers. */
#pragma once

#include "checks/toolchain/state.h"

typedef struct {
    const char *why; /* the layer or the setting; NULL if nothing is in the way */
    const char *fix;
    const char *setting; /* NAME=VALUE that removes it; or NULL */
    bool is_certain;     /* else it matters only on some networks */
} Blocker;

Blocker find_blocker(const Toolchain *tools);
/* Whether its settings have Open MPI give every message to a UCX that takes device pointers. */
bool is_carried_by_ucx(const Toolchain *tools);
