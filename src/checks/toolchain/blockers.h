/*
 * Finds a blocker: a setting or library that keeps an MPI that was built with CUDA from taking
 * device pointers.
 */
#pragma once

#include "checks/toolchain/state.h"

typedef struct {
    const char *why; /* describes the library or setting; NULL if there is no blocker */
    const char *fix;
    const char *setting; /* a NAME=VALUE that removes the blocker, or NULL */
    bool is_certain;     /* false if it matters only on some networks */
} Blocker;

Blocker find_blocker(const Toolchain *tools);
/* Whether Open MPI is set to send every message through a UCX that takes device pointers. */
bool is_carried_by_ucx(const Toolchain *tools);
