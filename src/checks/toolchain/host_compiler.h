/* The C++ compiler that nvcc uses for host code. */
#pragma once

#include "checks/toolchain/state.h"

/* Moves any -ccbin out of FLAGS. Returns the one to use, or NULL for nvcc's own choice. */
const char *host_compiler_take(const Toolchain *tools, Strings *flags);
