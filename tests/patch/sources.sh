#!/usr/bin/env bash
# --format=patch ports sources, and keeps their behaviour and their style.
. "$(dirname "$0")/lib.sh"

readonly EXAMPLES=${CUDA_PROBE%/*}/tests/patch/examples

# Each example must fail by itself, or its row would go untested.
expect_each_example_to_fail() {
    local name
    make -C tree >errors.log 2>&1 || true
    while read -r name; do
        grep -q "'$name'" errors.log || fail "$name compiles"
    done < <(grep -o 'example_[0-9]*' tree/main.c)
}

test_each_rewrite_of_the_runtime_and_the_driver() {
    needs "$EXAMPLES"
    "$EXAMPLES" cuda | grep -v nvToolsExt | c_tree
    expect_each_example_to_fail
    "$EXAMPLES" cuda >tree/main.c
    patch_mends tree
}

test_each_rewrite_of_cub_and_thrust() {
    needs_cuda_13
    needs "$EXAMPLES"
    makefile tree 'main.o: main.cu' '\tnvcc -c main.cu'
    "$EXAMPLES" cccl >tree/main.cu
    patch_mends tree
}

test_each_rewrite_of_mpi_1() {
    needs mpicc patch "$EXAMPLES"
    makefile tree 'CC = mpicc' 'CFLAGS = -Werror=implicit-function-declaration' 'all: main.o'
    "$EXAMPLES" mpi >tree/main.c
    mpicc -c tree/main.c -o /dev/null && skip "this MPI has the functions of MPI-1"
    patch_mends tree
}

# A runtime with three devices, each of which has another clock rate and PCI address.
write_runtime() {
    cat >runtime.c <<'END'
#include <cuda_runtime_api.h>
cudaError_t cudaGetDeviceCount(int *count) { *count = 3; return cudaSuccess; }
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    *properties = (struct cudaDeviceProp){.pciBusID = 10 + device};
    return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    *value = attribute == cudaDevAttrClockRate ? 100 + device : attribute == cudaDevAttrPciBusId ? 10 + device : 0;
    return cudaSuccess;
}
END
}

test_a_property_is_still_that_of_the_same_device() {
    c_tree <<'END'
#include <cuda_runtime_api.h>
#include <stdio.h>

struct timer { int clockRate; };

static int rate_of(const struct cudaDeviceProp *properties) { return properties->clockRate; }

static int after_a_change(int device)
{
    struct cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, device);
    device = 0;
    return properties.clockRate + device;
}

int main(void)
{
    struct cudaDeviceProp one, all[3];
    struct timer timer = {7};
    int device = 1;
    cudaGetDeviceProperties(&one, device);
    for (int i = 0; i < 3; i++)
        cudaGetDeviceProperties(&all[i], i);
    printf("%d %d %d %d %d\n", one.clockRate, all[2].clockRate, rate_of(all), after_a_change(2), timer.clockRate);
}
END
    patch_mends tree
    write_runtime
    gcc -I"$CUDA/include" tree/main.o runtime.c -o app
    [[ $(./app) == '101 102 100 102 7' ]]
}

test_the_older_call_stays_for_the_older_toolkit() {
    printf '%s\n' '#include <cuda.h>' 'int start(CUcontext *context, CUdevice device)' '{' \
        '    return cuCtxCreate(context, 0, device);' '}' | c_tree
    patch_mends tree
    mkdir old
    printf '%s\n' '#define CUDA_VERSION 12060' 'typedef int CUcontext, CUdevice;' \
        'int cuCtxCreate(CUcontext *, unsigned, CUdevice);' >old/cuda.h
    gcc -Werror -Iold -c tree/main.c
}

test_line_ends_tabs_comments_and_strings_stay() {
    printf '%s\r\n' '#include <cuda_runtime_api.h>' '' 'int wait_for(const char **name)' '{' \
        $'\tstruct cudaDeviceProp p;' $'\tcudaGetDeviceProperties(&p, 0);' \
        $'\t*name = "cudaThreadSynchronize"; /* cudaThreadSynchronize */' \
        $'\treturn cudaThreadSynchronize() + p.computeMode;' '}' | c_tree
    patch_mends tree
    if grep -v $'\r$' tree/main.c || grep '^  ' tree/main.c; then fail "the style has changed"; fi
    expect_line tree/main.c $'\t*name = "cudaThreadSynchronize"; /* cudaThreadSynchronize */\r'
}

test_a_use_in_the_macro_of_a_header() {
    printf '%s\n' '#include "wait.h"' 'int main(void) { return WAIT(); }' | c_tree
    printf '%s\n' '#include <cuda_runtime_api.h>' '#define WAIT() cudaThreadSynchronize()' >tree/wait.h
    patch_mends tree
    expect_line tree/wait.h '#define WAIT() cudaDeviceSynchronize()'
}

test_a_branch_for_an_older_toolkit_is_left_alone() {
    printf '%s\n' '#include <cuda_runtime_api.h>' '#if CUDART_VERSION < 4000' \
        'int reset(void) { return cudaThreadExit(); }' '#endif' 'int stop(void) { return cudaThreadExit(); }' | c_tree
    patch_mends tree
    expect_line tree/main.c 'int reset(void) { return cudaThreadExit(); }'
}

test_missing_includes_of_the_standard_library() {
    needs g++ patch
    makefile tree 'all: main.o'
    printf '%s\n' '#include <cstddef>' '' 'uint32_t most() { return std::numeric_limits<uint32_t>::max(); }' >tree/main.cpp
    patch_mends tree
    expect_line tree/main.cpp '#include <limits>'
}

test_a_fault_without_an_edit_holds_back_no_other() {
    printf '%s\n' '#include <cuda_runtime_api.h>' 'int stop(void) { return cudaThreadExit(); }' \
        'int bind(void) { return cudaUnbindTexture(0); }' | c_tree
    run predict --format=patch tree
    expect_status 1
    expect_output '+int stop(void) { return cudaDeviceReset(); }'
    expect_stderr 'no safe edit is known'
    if grep 'finds no error' "$ERR"; then fail "it claims too much"; fi
}

test_git_and_patch_take_it_and_a_second_one_is_empty() {
    needs git
    printf '%s\n' '#include <cuda_runtime_api.h>' 'int stop(void) { return cudaThreadExit(); }' | c_tree
    run predict --format=patch tree
    expect_output '# port cudaThreadExit to CUDA 13.0 in main.c'
    (cd tree && git apply "$OUT")
    run predict --format=patch tree
    expect_status 0
    [[ ! -s $OUT ]]
}

run_tests
