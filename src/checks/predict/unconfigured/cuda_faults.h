/* Predicts, before configure, what the CUDA toolkit will reject. */
#pragma once

#include "checks/predict/unconfigured/plan.h"

typedef struct {
    bool is_requested;      /* the configure arguments request CUDA */
    const Toolkit *toolkit; /* NULL if the tree does not use CUDA or no toolkit is found */
} CudaChoice;

/* Works out which toolkit configure will choose. */
CudaChoice cuda_choice_read(const Prediction *prediction);

/* Reports the API uses that the toolkit's headers reject, and the architectures that nvcc lacks. */
void report_cuda_faults(const BuildPlan *plan, const CudaChoice *cuda);
