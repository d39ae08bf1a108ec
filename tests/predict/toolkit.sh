#!/usr/bin/env bash
# predict on trees that link CUDA's libraries, and compile with nvcc.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# calls DECLARATION EXPRESSION FLAGS: common-cuda calls into a library, and links with FLAGS.
calls() {
    under_cuda "$COMMON/common_cuda.c" "$1" "$2"
    change "$COMMON" "\$a libs = $3\nlibmca_common_cuda_la_LDFLAGS = \$(libs)"
}

# stand_in FILE SONAME FUNCTION [LINK-ARGUMENT...]
stand_in() {
    mkdir -p "$(dirname "$1")"
    gcc -shared -fPIC -xc - -xnone -Wl,-soname,"$2" -o "$1" "${@:4}" <<<"int $3(void) { return 0; }"
}

test_a_removed_call_gets_its_successor() {
    needs nvcc
    healthy static
    calls 'int cudaThreadSynchronize(void);' 'cudaThreadSynchronize()' "-L$CUDA/lib64 -Wl,-rpath,$CUDA/lib64 -lcudart"
    probe predict tree
    if ((STATUS == 0)); then skip "this CUDA still has cudaThreadSynchronize"; fi
    expect_errors removed-api
    expect_finding fix=cudaDeviceSynchronize
    expect_flags
}

test_a_library_that_is_not_linked_is_named_with_its_variable() {
    needs nvcc
    healthy plugins
    echo 'int cudaDeviceReset(void); int reset(void) { return cudaDeviceReset(); }' >>"$SELF/btl_self.c"
    probe predict tree
    expect_errors missing-library
    expect_finding 'fix=-lcudart to mca_btl_self_la_LIBADD in mca/btl/self/Makefile.am'
    expect_flags --enable-mca-no-build=btl-self
}

test_a_library_that_is_not_found_is_one_finding() {
    healthy static
    calls 'int cublasInit(void);' 'cublasInit()' "-L$PWD/nowhere -lcublas_device"
    probe predict tree
    expect_finding cause=removed-api says=nowhere
}

test_a_library_for_another_processor_is_passed_over() {
    needs aarch64-linux-gnu-gcc
    healthy static
    mkdir arm
    aarch64-linux-gnu-gcc -shared -xc - -o arm/libcuda_helper.so <<<'int helper(void) { return 0; }'
    calls 'int helper(void);' 'helper()' "-L$PWD/arm -lcuda_helper"
    probe predict tree
    expect_errors wrong-architecture
}

test_a_stub_without_a_driver_fails_a_program_and_the_fix_works() {
    [[ $(PATH=$PATH:/sbin ldconfig -p) != *libcuda.so.1* ]] || skip "a driver is installed"
    healthy static
    stand_in stubs/libcuda.so libcuda.so.1 cuInit
    calls 'int cuInit(void);' 'cuInit()' "-L$PWD/stubs -lcuda"
    under_cuda tree/mpi/progress.c 'int use_common_cuda(void);' 'use_common_cuda()'
    sed -i 's/^link_all_deplibs=.*/link_all_deplibs=no/' tree/libtool
    probe predict tree
    expect_errors library-not-found
    expect_finding symbol=cuInit fails_at=build
    really_fails_on cuInit
    (cd tree && HOME=$WORK sh -c "$(jq -r '.findings[0].fixes[0] | sub(".*or: "; "")' "$OUT")")
}

test_a_plugin_may_lack_the_driver() {
    healthy plugins
    stand_in stubs/libcuda.so libcuda.so.1 cuInit
    calls 'int cuInit(void);' 'cuInit()' "-L$PWD/stubs -lcuda"
    probe predict tree
    expect_clean
}

test_what_a_cuda_library_needs_must_be_found_too() {
    healthy plugins
    stand_in gone/libcublasLt.so libcublasLt.so.99 cublasLtRun
    stand_in kit/libcublas.so.99 libcublas.so.99 cublasInit -Wl,--no-as-needed gone/libcublasLt.so
    ln -s libcublas.so.99 kit/libcublas.so
    calls 'int cublasInit(void);' 'cublasInit()' "-L$PWD/kit -Wl,-rpath,$PWD/kit -lcublas"
    probe predict tree
    expect_errors library-not-found
    expect_finding says=libcublasLt.so.99 fails_at=load
}

# kernel NVCC-FLAGS SOURCE: pml-eager gets its CUDA function from a .cu file.
kernel() {
    echo "$2" >"$EAGER/kernel.cu"
    change "$EAGER" "s/+= pml_eager_cuda.c/+= kernel.cu/; s|^eager_libs = .*|& -L$CUDA/lib64 -lcudart|
        s|^libmca_pml_eager_la_SOURCES.*|&\nlibmca_pml_eager_la_LDFLAGS = -R$CUDA/lib64|
        \$a .cu.lo:\n\t\$(LIBTOOL) --tag=CC --mode=compile nvcc -forward-unknown-to-host-compiler $1 -c -o \$@ \$<"
}

test_an_architecture_that_nvcc_rejects_is_the_only_finding() {
    needs nvcc
    healthy static
    kernel '-gencode arch=compute_20,code=sm_20' 'extern "C" int mca_pml_eager_send_cuda(void *) { return 0; }'
    probe predict tree
    expect_errors gpu-architecture
    expect_finding says=compute_20 file=kernel.cu component=pml-eager
    expect_json '.unchecked == []'
}

test_a_cu_file_without_c_linkage_is_reported() {
    needs nvcc
    healthy static
    kernel '' 'int mca_pml_eager_send_cuda(void *) { return 0; }'
    probe predict tree
    expect_errors c-linkage
}

test_the_gpu_back_end_agrees() {
    healthy static
    break_staged
    probe predict --backend=gpu --all tree
    if ((STATUS == 2)); then skip "no GPU"; fi
    cp "$OUT" gpu.json
    probe predict --backend=cpu --all tree
    cmp "$OUT" gpu.json
}

run_tests
