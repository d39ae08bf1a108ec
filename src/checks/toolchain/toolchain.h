/*
 * cuda-probe toolchain: checks whether CUDA, MPI, OpenCL and the compilers link together, and with
 * which flags.
 */
#pragma once

#include "checks/check.h"
#include "checks/toolchain/request.h"

/* Returns false only if the probes cannot be written to a scratch directory. */
bool toolchain_check(const Check *check, const ToolchainRequest *request, Error *error);
