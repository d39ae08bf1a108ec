#!/usr/bin/env bash
# The driver, its stubs, two runtimes in one process, and device code.
# shellcheck source=tests/audit/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

driver() { library "$1/libcuda.so.1" "cuInit cuMemFree_v2" ""; }

needs_no_driver() {
    ! PATH=$PATH:/sbin ldconfig -p | grep -q libcuda.so.1 || skip "a GPU driver is installed"
}

test_an_absent_driver_excuses_its_own_symbols_only() {
    needs_no_driver
    driver build
    library p/lib/libgpu.so.1 "" "cuInit cuMemFree_v2" build/libcuda.so.1
    probe audit p
    expect_clean
    library p/lib/libgpu.so.1 "" "cuInit nvmlInit_v2 cublasCreate_v2 gpu_help" build/libcuda.so.1
    probe audit p
    expect_json '[.findings[] | select(.severity == "error") | .symbols[]] | sort ==
        ["cublasCreate_v2", "gpu_help", "nvmlInit_v2"]'
}

test_a_stub_on_the_run_path_is_an_error_with_a_fix_that_keeps_the_rest() {
    driver p/lib/stubs
    program p/bin/app "" cuInit p/lib/stubs/libcuda.so.1 "$RUNPATH$LIB:$LIB/stubs"
    probe audit p
    expect_errors stub-runpath
    expect_finding file=app "fix=--set-rpath '$LIB' p/bin/app"
    expect_findings 1
}

test_a_stub_is_blamed_on_whoever_hands_down_the_rpath() {
    driver p/lib/stubs
    library p/lib/libgpu.so.1 gpu cuInit p/lib/stubs/libcuda.so.1
    program p/bin/app "" gpu p/lib/libgpu.so.1 "$RPATH$LIB:$LIB/stubs"
    probe audit p
    expect_finding severity=error cause=stub-runpath file=app
    expect_findings 1
}

test_stubs_that_cannot_be_loaded_yet_are_a_warning_and_idle_ones_nothing() {
    driver p/lib/stubs && mv p/lib/stubs/libcuda.so{.1,}
    program p/bin/app "" cuInit p/lib/stubs/libcuda.so
    probe audit p
    expect_clean
    program p/bin/app "" cuInit p/lib/stubs/libcuda.so "$RUNPATH$LIB/stubs"
    probe audit p
    expect_status 0
    expect_finding severity=warning cause=stub-runpath
}

test_a_stub_that_is_shipped_as_the_driver_is_one_error() {
    library p/lib/libcuda.so.1 "cuInit $(seq -f cuEntry%g 300)" ""
    program p/bin/app "" cuInit p/lib/libcuda.so.1 "$RUNPATH$LIB"
    probe audit p
    expect_errors stub-runpath
    expect_finding file=libcuda.so.1
    expect_findings 1
}

test_two_mpis_are_an_error_and_a_profiler_is_none() {
    mpi_prefix p
    library p/lib/libmpi_trace.so.1 MPI_Init PMPI_Init
    program p/bin/app "" MPI_Init p/lib/libmpi_trace.so.1 p/lib/libmpi.so.40 "$RPATH$LIB"
    probe audit p
    expect_clean
    library p/lib/libmpi.so.12 "MPI_Init PMPI_Init" ""
    library p/lib/libio.so.1 io MPI_Init p/lib/libmpi.so.12
    program p/bin/app "" io p/lib/libmpi.so.40 p/lib/libio.so.1 "$RPATH$LIB" -Wl,-rpath-link,p/lib
    probe audit p
    expect_errors mixed-runtime
    expect_finding file=app "fix=rebuild libio.so.1"
}

test_a_plugin_may_bring_the_second_mpi() {
    mpi_prefix p
    library p/lib/libmpich.so.12 MPI_Send ""
    plugin p/lib/tool/io.so "" MPI_Send p/lib/libmpich.so.12 "$RUNPATH$HERE/.."
    probe audit p
    expect_errors mixed-runtime
}

test_two_cuda_runtimes_are_a_warning() {
    library p/lib/libcudart.so.11.0 cudaFree ""
    library p/lib/libcudart.so.12 cudaFree ""
    program p/bin/app "" cudaFree p/lib/libcudart.so.* "$RUNPATH$LIB"
    probe audit p
    expect_status 0
    expect_finding severity=warning cause=mixed-runtime file=app
    probe audit --warnings-as-errors p
    expect_errors mixed-runtime
}

test_a_core_library_should_load_without_cuda() {
    driver build
    mpi_prefix p
    library p/lib/libopen-pal.so.80 opal cuInit build/libcuda.so.1
    library p/lib/libmpi.so.40 MPI_Init opal p/lib/libopen-pal.so.80 "$RUNPATH$HERE"
    probe audit p
    expect_finding severity=warning file=libopen-pal.so.80 fix=--enable-mca-dso
    expect_findings 1
}

test_an_old_open_mpi_has_no_cuda_plugins_to_advise() {
    driver build
    library p/lib/libmpi.so.1 MPI_Init cuInit build/libcuda.so.1
    probe audit p
    expect_finding severity=warning file=libmpi.so.1 'fix=1.7.3 or later'
}

test_an_mpi_from_outside_is_a_note_or_an_error_on_request() {
    mpi_prefix mpi
    program p/bin/app "" MPI_Init mpi/lib/libmpi.so.40 "$RUNPATH$PWD/mpi/lib"
    probe audit p
    expect_clean
    expect_finding file=app "says=outside the prefix"
    probe audit --self-contained p
    expect_errors search-path
    probe audit --self-contained p mpi
    expect_clean
}

build_kernels() {
    echo 'extern "C" __global__ void bump(int *p) { ++*p; }' >k.cu
    local nvcc=(nvcc -Xcompiler -fPIC k.cu)
    "${nvcc[@]}" -c -o sass.o -gencode arch=compute_80,code=sm_80
    "${nvcc[@]}" -c -o ptx.o -gencode arch=compute_80,code=compute_80
    "${nvcc[@]}" -c -o exact.o -gencode 'arch=compute_90a,code=[sm_90a,compute_90a]' -compress-mode=speed
    "${nvcc[@]}" -dc -o rdc.o -arch=sm_80
    echo '__device__ int counter;' >data.cu
    nvcc -Xcompiler -fPIC -c data.cu -gencode arch=compute_80,code=sm_80
    for unit in sass ptx exact data; do nvcc -shared -o lib$unit.so $unit.o; done
    nvcc -shared -arch=sm_80 -o librdc.so rdc.o
    nvcc -shared -o libboth.so sass.o exact.o -Xlinker -zmuldefs
    ar rc libsass.a sass.o
}

# expect_gpus FILE "RUNS-ON..." "FAILS-ON..."
expect_gpus() {
    needs nvcc
    local file sm
    file=$(shared kernels build_kernels)/$1
    for sm in $2; do
        probe audit --gpu-arch "$sm" "$file"
        expect_clean
    done
    for sm in $3; do
        probe audit --gpu-arch "$sm" "$file"
        expect_errors gpu-architecture
    done
}

test_machine_code_runs_within_its_generation() { expect_gpus libsass.so "sm_80 8.6" "sm_75 80,90"; }
test_ptx_runs_on_all_later_gpus() { expect_gpus libptx.so "sm_80 sm_120" sm_75; }
test_a_file_without_kernels_runs_anywhere() { expect_gpus libdata.so sm_90 ""; }
test_relocatable_ptx_counts() { expect_gpus librdc.so sm_90 sm_75; }
test_archives_are_checked_too() { expect_gpus libsass.a sm_80 sm_90; }

test_code_with_the_a_suffix_runs_on_that_gpu_alone() {
    expect_gpus libexact.so sm_90 sm_100
    expect_json '.device_code[0].architectures | index("sm_90a") and index("compute_90a")'
}

test_units_for_other_gpus_are_a_note() {
    expect_gpus libboth.so sm_90 ""
    expect_finding severity=note cause=gpu-architecture
}

test_damaged_device_code_is_unchecked() {
    printf '\120\355\125\272\001\000\020\000\377\377\377\377\000\000\000\000' >fatbin
    library libk.so.1 k ""
    objcopy --add-section .nv_fatbin=fatbin libk.so.1
    probe audit --gpu-arch sm_90 libk.so.1
    expect_status 3
}

test_the_other_libraries_of_the_driver_excuse_no_more() {
    library build/libnvidia-future.so.1 nvFutureStart ""
    library p/lib/libgpu.so.1 "" "nvFutureStart gpu_help" build/libnvidia-future.so.1
    probe audit p
    expect_json '[.findings[].symbols[]] == ["gpu_help"]'
}

test_one_finding_names_every_gpu_that_a_file_lacks() {
    expect_gpus libsass.so "" sm_75,sm_80,sm_90,sm_90a
    expect_finding "says=on sm_75 or sm_90" "fix=add 75;90 to"
    expect_findings 1
}

test_a_folder_of_other_stubs_is_no_fault() {
    library p/lib/stubs/librpc.so.1 rpc_call ""
    program p/bin/app "" rpc_call p/lib/stubs/librpc.so.1 "$RUNPATH$LIB/stubs"
    probe audit p
    expect_json '.findings == []'
}

test_mpich_is_not_advised_a_flag_of_open_mpi() {
    driver build
    library p/lib/libmpich.so.12 MPI_Init cuInit build/libcuda.so.1
    probe audit p
    expect_finding severity=warning fix=--without-cuda
}

run_tests
