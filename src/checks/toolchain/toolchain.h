/* Do CUDA, MPI, OpenCL and the compilers link together, and with which flags? */
#pragma once

#include "checks/check.h"
#include "checks/toolchain/request.h"

/* False only if there is no scratch folder to work in. */
bool toolchain_check(const Check *check, const ToolchainRequest *request, Error *error);
