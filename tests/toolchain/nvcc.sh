#!/usr/bin/env bash
# The real nvcc: architectures, host compilers and flags, in the program and in the macro.
# shellcheck source=tests/toolchain/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

write_consumer() { project AX_CHECK_CUDA_LINK; }

use_real_toolkit() {
    needs nvcc g++
    NEWEST=$(nvcc --list-gpu-code | sort -V | tail -n 1)
    hide_installed
    export CUDA_HOME=$CUDA
}

test_a_known_and_a_dropped_architecture() {
    use_real_toolkit
    probe toolchain --gpu-arch "sm_21,${NEWEST#sm_}" --require=nvcc
    expect_errors gpu-architecture
    expect_finding 'says=cannot build for sm_21' 'fix=an older toolkit'
    expect_equal "$(variable NVCCFLAGS)" "-gencode=arch=compute_${NEWEST#sm_},code=$NEWEST"
    expect_json '.coverage | contains("driver API, ") and contains("device link")'
}

test_flags_that_nvcc_rejects() {
    use_real_toolkit
    NVCCFLAGS=-arch=sm_21 probe toolchain
    expect_errors gpu-architecture
    NVCCFLAGS=-fPIC probe toolchain
    expect_errors bad-flag
    SCRIPT=$(shared consumer write_consumer)/configure
    configure --with-cuda NVCCFLAGS=-arch=sm_21
    expect_status 1
    expect_output "it builds for sm_"
    configure NVCCFLAGS=-arch=sm_21
    expect_status 0
    expect_output "building without nvcc"
    expect_equal "$(substituted NVCC)" ""
}

# One set of flags has each kind: a language, PTX alone, separate compilation, and files on the side.
test_flags_with_which_nvcc_builds_a_program() {
    use_real_toolkit
    export NVCCFLAGS="-x cu -arch=compute_80 -rdc=true --keep"
    probe toolchain --require=nvcc
    expect_clean
    expect_equal "$(variable CUDA_LIBS)" "-lcudart -lcudadevrt -lstdc++"
    SCRIPT=$(shared consumer write_consumer)/configure
    configure --with-cuda
    expect_status 0
    expect_equal "$(substituted CUDA_LIBS)" "-lcudart -lcudadevrt -lstdc++"
}

test_flags_under_which_only_nvcc_links() {
    use_real_toolkit
    NVCCFLAGS=-Xcompiler=--coverage probe toolchain --require=nvcc
    expect_clean
    expect_finding 'says=links in one step'
}

# expect_architectures LIST NUMBERS. The cache spares nvcc its compile.
expect_architectures() {
    configure -C ax_cv_cuda_nvcc_flags=none ax_cv_cuda_kernel_libs=none --with-cuda-arch="$1"
    expect_equal "$(substituted CUDA_ARCHS)" "$2"
}

test_lists_of_architectures() {
    use_real_toolkit
    [[ $NEWEST == sm_1?? ]] || skip "this nvcc knows nothing after sm_90"
    project 'AX_CUDA_ARCHITECTURES([80, 86])'
    expect_architectures yes '80 86'
    expect_architectures '100;SM_90a, 8.0+PTX 8.6 80' '80 86 90a 100'
    expect_equal "$(substituted CUDA_GENCODE | sed 's/-gencode=arch=compute_[0-9a]*,code=//g')" \
        'sm_80 compute_80 sm_86 sm_90a sm_100 compute_100'
    configure -C --with-cuda-arch=all-major
    [[ $(substituted CUDA_ARCHS) == *' 80 90 100 '* ]]
    local list
    # shellcheck disable=SC2016 # not to be expanded
    for list in 80,21 86a hopper '$(touch ran)'; do
        configure -C --with-cuda-arch="$list"
        expect_status 1
        expect_output "cannot build for ${list#80,}."
        expect_output " 80 86 "
    done
    [[ ! -e ran ]]
}

test_a_refused_host_compiler_gets_one_that_works() {
    use_real_toolkit
    too_new_compiler new/g++
    CUDAHOSTCXX=$PWD/new/g++ probe toolchain
    expect_errors unsupported-compiler
    expect_finding "fix=$(variable NVCCFLAGS)"
    [[ $(variable NVCCFLAGS) == "-ccbin $PATH/"*g++* ]]
}

test_the_macro_passes_over_a_refused_default() {
    use_real_toolkit
    SCRIPT=$(shared consumer write_consumer)/configure
    too_new_compiler new/gcc
    PATH=$PWD/new:$PATH configure --with-cuda CC=cc
    expect_status 0
    [[ $(substituted NVCCFLAGS) == "-ccbin "*g++* ]]
}

test_nvcc_of_another_release() {
    use_real_toolkit
    toolkit cuda 9020
    NVCC=$CUDA/bin/nvcc probe toolchain --with-cuda=cuda
    expect_errors version-mismatch
}

# The runtime's calls are replaced by ones that see an sm_90, and fail as a real one does then.
test_kernels_without_code_for_this_gpu() {
    use_real_toolkit
    [[ $NEWEST == sm_1?? ]] || skip "this nvcc knows nothing after sm_90"
    gcc -c -xc - -I"$CUDA/include" -o gpu.o <<'END'
#include <cuda_runtime_api.h>
#define WEAK __attribute__((weak))
WEAK cudaError_t cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
WEAK cudaError_t cudaMalloc(void **buffer, size_t size) { return cudaErrorSymbolNotFound; }
WEAK cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *gpu, int index)
{
    return *gpu = (struct cudaDeviceProp){.major = 9}, cudaSuccess;
}
END
    LIBS=$PWD/gpu.o probe toolchain --gpu-arch="$NEWEST" --require=gpu
    expect_errors gpu-architecture
    expect_finding fails_at=call 'fix=sm_90'
}

run_tests
