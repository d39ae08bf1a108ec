/* Before configure: what the toolkit which configure will take is going to refuse. */
#pragma once

#include "checks/predict/unconfigured/plan.h"

typedef struct {
    bool is_requested;      /* the arguments ask for CUDA */
    const Toolkit *toolkit; /* NULL if the tree has no use for one, or there is none */
} CudaChoice;

CudaChoice cuda_choice_read(const Prediction *prediction);

/* The calls that its headers do not take, and the architectures that its nvcc does not know. */
void report_cuda_faults(const BuildPlan *plan, const CudaChoice *cuda);
