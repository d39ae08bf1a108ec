#!/usr/bin/env bash
# The cause and the advice for failures of new toolkits, of installed software, and at run time.
# shellcheck disable=SC2016 # the backquotes are the linker's
. "$(dirname "$0")/lib.sh"

readonly SITE=/opt/env/lib/python3.12/site-packages

test_a_driver_that_does_not_suit() {
    means version-mismatch driver 'solver: CUDA driver version is insufficient for CUDA runtime version'
    means version-mismatch reboot 'Failed to initialize NVML: Driver/library version mismatch'
    means version-mismatch driver 'launch failed: cudaErrorUnsupportedPtxVersion'
    means stub-runpath stub 'init: CUDA driver is a stub library'
}

test_no_code_for_this_gpu() {
    means gpu-architecture GPU 'RuntimeError: CUDA error: no kernel image is available for execution on the device'
}

test_the_loaders_own_words() {
    means damaged-file libgrid.so.2 './app: error while loading shared libraries: /opt/lib/libgrid.so.2: file too short'
    means static-tls LD_PRELOAD "ImportError: $SITE/grid/libomp.so: cannot allocate memory in static TLS block"
}

test_an_installed_library_meets_an_older_one() {
    means version-mismatch 'NCCL 2.' "ImportError: $SITE/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommSplit"
    never_advises '-lnccl|recompile|relink'
    means version-mismatch 12.4 "ImportError: $SITE/nvidia/cusparse/lib/libcusparse.so.12: undefined symbol: __nvJitLinkCreate_12_4, version libnvJitLink.so.12"
    never_advises 'recompile|relink'
}

test_an_extension_for_another_pytorch() {
    means version-mismatch PyTorch "ImportError: $SITE/grid/_C.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"
}

test_which_way_a_mismatch_runs() {
    means version-mismatch 'older than the code' 'gcc solve.o -lhwloc -o app' "$(undefined hwloc_distances_get)"
    means removed-api 'removed in CUDA 12' 'gcc solve.o -lcusparse -o app' "$(undefined cusparseZcsrsv2_solve)"
}

test_one_product_in_two_releases() {
    means version-mismatch libucs "/opt/fabric/lib/libuct.so: undefined reference to \`ucs_config_parser_fill_opts'"
    never_advises 'add -l'
}

test_a_linker_that_is_too_old() {
    means version-mismatch binutils "/usr/bin/ld: libgrid.a(halo.o): unrecognized relocation (0x2b) in section \`.text'"
}

test_what_the_compiler_misses() {
    means version-mismatch 'CUDA 11.8' 'solve.cu(4): error: identifier "__nv_fp8_e4m3" is undefined'
    means removed-api cudaDevAttrMemoryClockRate 'solve.cu(8): error: class "cudaDeviceProp" has no member "memoryClockRate"'
    means removed-api nvtx3 'solve.c:2:10: fatal error: nvToolsExt.h: No such file or directory'
    means unsupported-libc glibc '/usr/include/x86_64-linux-gnu/bits/mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi"'
}

test_a_kernel_launch_on_the_device() {
    means device-symbol -rdc=true 'tree.cu(9): error: kernel launch from __device__ or __global__ functions requires separate compilation mode'
}

test_an_architecture_with_a_new_number() {
    means gpu-architecture sm_110 "nvcc fatal   : Unsupported gpu architecture 'sm_101'"
}

test_general_rules_know_when_they_do_not_apply() {
    means search-path CUDA_cublas_LIBRARY '/usr/bin/ld: cannot find -lCUDA_cublas_LIBRARY-NOTFOUND'
    never_advises 'libCUDA_cublas'
}

test_symbols_of_different_causes_are_all_kept() {
    printf '%s\n' "$(undefined cudaThreadExit)" "$(undefined nppiMirror_8u_C1R_Ctx)" "$(undefined grid_open)" >build.log
    probe explain build.log
    expect_json '[.findings[].symbols[]] | sort == ["cudaThreadExit", "grid_open", "nppiMirror_8u_C1R_Ctx"]'
}

test_a_failure_that_has_no_name_is_quoted_and_never_clean() {
    echo 'RuntimeError: CUDA error: an illegal memory access was encountered' >run.log
    probe explain run.log
    expect_status 3
    expect_json '.unchecked | tostring | contains("illegal memory access")'
}

test_names_from_the_tables_get_their_library_and_release() {
    needs python3
    python3 "$TOP/tests/explain/tables.py" "$CUDA_PROBE" "$TOP/src/diagnose/tables" "${NAMES:-200}"
}

test_verbose_names_the_rule_that_answers() {
    undefined cudaMalloc >build.log
    run explain --verbose build.log
    grep -E 'rule_[a-z_]+ explains cudaMalloc' "$ERR"
}

run_tests
