#!/usr/bin/env bash
# The driver, the GPU, MPI and OpenCL, mostly with stand-ins that can play a GPU node.
# shellcheck source=tests/toolchain/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

OPEN_MPI=(-DOPEN_MPI=1 -DOMPI_MAJOR_VERSION=5 -DOMPI_MINOR_VERSION=0 -DOMPI_RELEASE_VERSION=1)
MPICH=('-DMPICH_VERSION="4.2"' -DMPIX_GPU_SUPPORT_CUDA=0)

write_toolkit() { toolkit .; }

use_stand_in() {
    hide_installed
    CUDA_HOME=$(shared toolkit write_toolkit)
    export CUDA_HOME
}

play_gpu_node() { export FAKE_DRIVER=12040 FAKE_STATUS=0; }

test_what_is_absent_is_a_note_until_it_is_required() {
    use_stand_in
    probe toolchain
    expect_clean
    probe toolchain --require=nvcc,mpi --require gpu
    expect_errors not-installed
    expect_json '[.findings[] | select(.severity == "error")] | length == 3'
    probe toolchain --with-mpi=./absent
    expect_errors not-installed
}

test_the_driver_against_the_runtime() {
    use_stand_in
    FAKE_DRIVER=11080 probe toolchain
    expect_status 0
    expect_finding severity=warning cause=version-mismatch 'fix=a toolkit of CUDA 11'
    FAKE_DRIVER=12040 FAKE_STATUS=34 probe toolchain --require=gpu
    expect_errors stub-runpath
    FAKE_DRIVER=12020 FAKE_STATUS=0 run toolchain --require=gpu
    expect_status 0
    expect_output "but not its PTX"
    expect_output "2 x Stand-in (sm_90)"
}

test_headers_tell_without_a_gpu() {
    use_stand_in
    mpi aware "${OPEN_MPI[@]}" -DMPIX_CUDA_AWARE_SUPPORT=1
    mpi plain "${OPEN_MPI[@]}" -DMPIX_CUDA_AWARE_SUPPORT=0
    PATH=$PWD/aware/bin:$PWD/plain/bin:$PATH run toolchain --require=cuda-aware-mpi
    expect_status 0
    expect_output "Open MPI 5.0.1, by $PWD/aware/bin/mpicc (the first on PATH)"
    expect_output "not chosen: $PWD/plain/bin/mpicc"
    MPICC=plain/bin/mpicc probe toolchain --require=cuda-aware-mpi
    expect_errors mpi-not-cuda-aware
    probe toolchain --with-mpi=plain
    expect_clean
}

test_support_that_is_built_in_and_turned_off() {
    use_stand_in
    mpi mpi "${OPEN_MPI[@]}" -DMPIX_CUDA_AWARE_SUPPORT=1 \
        '-DTAKES_DEVICE_POINTERS=getenv("OMPI_MCA_opal_cuda_support")'
    printf '#!/bin/sh\necho :opal_built_with_cuda_support:value:true :opal_cuda_support:value:false\n' \
        >mpi/bin/ompi_info
    chmod +x mpi/bin/ompi_info
    probe toolchain --with-mpi=mpi --require=cuda-aware-mpi
    expect_errors mpi-not-cuda-aware
    expect_finding 'fix=export OMPI_MCA_opal_cuda_support=true'
    play_gpu_node
    probe toolchain --with-mpi=mpi --require=cuda-aware-mpi
    expect_errors mpi-not-cuda-aware
    expect_finding says=crashed 'fix=export OMPI_MCA_opal_cuda_support=true'
}

test_mpich_is_asked_and_silence_is_not_a_no() {
    use_stand_in
    mpi aware "${MPICH[@]}" -DQUERY_ANSWER=1
    mpi plain "${MPICH[@]}"
    mpi other
    probe toolchain --with-mpi=aware --require=cuda-aware-mpi
    expect_clean
    probe toolchain --with-mpi=plain --require=cuda-aware-mpi
    expect_errors mpi-not-cuda-aware
    probe toolchain --with-mpi=other --require=cuda-aware-mpi
    expect_status 3
}

test_a_transfer_outranks_the_headers() {
    use_stand_in
    play_gpu_node
    mpi mpi "${OPEN_MPI[@]}" -DMPIX_CUDA_AWARE_SUPPORT=0 -DTAKES_DEVICE_POINTERS=1
    run toolchain --with-mpi=mpi --require=cuda-aware-mpi
    expect_status 0
    expect_output "a device buffer went through it"
    FAKE_BROKEN_NETWORK=1 probe toolchain --with-mpi=mpi
    expect_status 3
}

test_a_wrapper_whose_compiler_is_absent() {
    use_stand_in
    WRAPPED_CC=absent-cc mpi mpi "${MPICH[@]}"
    probe toolchain --with-mpi=mpi
    expect_status 0
    expect_finding severity=warning 'fix=export MPICH_CC=gcc'
}

test_an_mpi_built_with_another_cuda() {
    use_stand_in
    runtime old 11080
    mpi mpi "${MPICH[@]}" -Lold -lcudart "-Wl,-rpath,$PWD/old"
    probe toolchain --with-mpi=mpi
    expect_finding severity=warning cause=mixed-runtime says=libcudart.so.11
}

test_an_mpi_that_needs_the_driver() {
    [[ $(PATH=$PATH:/sbin ldconfig -p) != *libcuda.so.1* ]] || skip "a driver is installed"
    use_stand_in
    mpi mpi "${OPEN_MPI[@]}" -DMPIX_CUDA_AWARE_SUPPORT=1 -L"$CUDA_HOME/lib64/stubs" -lcuda \
        '-DTAKES_DEVICE_POINTERS=cuInit(0)' -include "$CUDA_HOME/include/cuda.h"
    probe toolchain --with-mpi=mpi --require=cuda-aware-mpi
    expect_status 0
    expect_finding cause=library-not-found "fix=-L$CUDA_HOME/lib64/stubs -lcuda"
}

test_the_installed_open_mpi() {
    needs mpicc ompi_info
    local wrapper info
    wrapper=$(command -v mpicc)
    info=$(ompi_info --parsable --all)
    use_stand_in
    probe toolchain --with-mpi="$wrapper" --require=cuda-aware-mpi
    if [[ $info == *mpi_built_with_cuda_support:value:true* ]]; then
        expect_status 0
    else
        expect_errors mpi-not-cuda-aware
    fi
}

test_the_headers_of_another_mpi() {
    needs mpicc ompi_info
    local wrapper
    wrapper=$(command -v mpicc)
    use_stand_in
    mpi mpich "${MPICH[@]}"
    CPPFLAGS=-Impich/include probe toolchain --with-mpi="$wrapper"
    expect_errors mpi-mismatch
    probe toolchain --with-mpi=gcc
    expect_errors not-installed
}

test_opencl_in_a_prefix() {
    use_stand_in
    mkdir -p cl/{include/CL,lib}
    echo 'typedef unsigned cl_uint; int clGetPlatformIDs(int, void *, cl_uint *);' >cl/include/CL/cl.h
    echo 'int clGetPlatformIDs(int n, void *p, unsigned *count) { *count = 3; return 0; }' |
        gcc -xc - -shared -fPIC -o cl/lib/libOpenCL.so.1
    OpenCL_ROOT=$PWD/cl run toolchain --require=opencl
    expect_status 0
    expect_output "-l:libOpenCL.so.1; it finds 3 platforms"
}

test_the_mpi_macro() {
    local kind
    project 'AX_CHECK_CUDA_MPI([echo aware >verdict], [echo plain >verdict], [echo other >verdict])'
    use_stand_in
    mpi aware "${OPEN_MPI[@]}" -DMPIX_CUDA_AWARE_SUPPORT=1
    mpi plain "${MPICH[@]}"
    mpi other
    for kind in aware plain other; do
        PATH=$PWD/$kind/bin:$PATH configure
        expect_equal "$(<verdict)" $kind
    done
    configure CC="$PWD/other/bin/mpicc" ax_cv_cuda_aware_mpi=yes
    expect_equal "$(<verdict)" aware
    grep -q 'define HAVE_CUDA_AWARE_MPI 1' config.log
}

run_tests
