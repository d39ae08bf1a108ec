/* All kernels of the GPU back end, as one module. src/core/kernels.h describes their arguments. */
#include "match.cuh"
#include "nearest.cuh"
#include "prepare.cuh"
