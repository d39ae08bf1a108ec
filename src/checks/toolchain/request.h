/* What the user asks `cuda-probe toolchain` to check. */
#pragma once

#include "base/str.h"

/* The parts whose absence is an error. */
typedef struct {
    bool cuda, nvcc, mpi, cuda_aware_mpi, opencl, gpu;
} Requirements;

typedef struct {
    const char *cuda;  /* the toolkit that the user named, or NULL */
    const char *mpi;   /* the wrapper that the user named, or NULL */
    const char *host;  /* the triple of a cross build, or NULL */
    Strings gpu_archs; /* such as "sm_90a" */
    Requirements required;
} ToolchainRequest;
