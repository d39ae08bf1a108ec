#!/usr/bin/env bash
# bench/predict.sh on a generated CUDA project, in which every fourth unit uses Thrust.
#
# usage: bench/predict_cuda.sh [UNITS [ARCHITECTURES]]    (default: 8 '75;80;86;90')
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
mkdir "$SCRATCH/kernels"
cd "$SCRATCH/kernels"

for ((i = 0; i < ${1:-8}; i++)); do
    if ((i % 4 == 3)); then
        cat <<END
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
float sorted_sum$i(thrust::device_vector<float> &values)
{
    thrust::sort(values.begin(), values.end());
    return thrust::reduce(values.begin(), values.end());
}
END
    else
        cat <<END
template <int N> __global__ void smooth$i(const float *in, float *out)
{
    float sum = 0;
#pragma unroll
    for (int k = 0; k < N; k++)
        sum += sinf(in[threadIdx.x + k]) * expf(-k * in[k]);
    out[threadIdx.x] = sum;
}
void launch$i(const float *in, float *out)
{
    smooth$i<8><<<1, 64>>>(in, out);
    smooth$i<32><<<1, 64>>>(in, out);
}
END
    fi >"unit$i.cu"
done
printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(kernels CUDA)' \
    "add_library(kernels SHARED $(echo ./*.cu))" >CMakeLists.txt

CUDA_PROBE=$CUDA_PROBE EDIT=unit0.cu "$TOP/bench/predict.sh" . -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_CUDA_ARCHITECTURES=${2:-75;80;86;90}"
