#!/usr/bin/env bash
# The layers below an MPI, its settings and its prefix, with stand-ins for each.
# shellcheck source=tests/toolchain/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

write_toolkit() { toolkit .; }

# library PATH TEXT [FLAG...]: its soname is its file's name.
library() {
    mkdir -p "$(dirname "$1")"
    gcc -xc - -xnone -shared -fPIC "-Wl,-soname,${1##*/}" -Wl,--no-as-needed "${@:3}" -o "$1" <<<"$2"
}

# An Open MPI with CUDA, whose plugin loads a UCX without it.
install_stack() {
    hide_installed
    CUDA_HOME=$(shared toolkit write_toolkit)
    export CUDA_HOME HOME=$PWD
    mpi mpi -DOPEN_MPI=1 -DOMPI_MAJOR_VERSION=5 -DOMPI_MINOR_VERSION=0 -DOMPI_RELEASE_VERSION=1 \
        -DMPIX_CUDA_AWARE_SUPPORT=1
    library ucx/libucp.so.0 'const char *ucp_get_version_string(void) { return "1.18.1"; }'
    library mpi/lib/openmpi/mca_pml_ucx.so '' ucx/libucp.so.0 "-Wl,-rpath,$PWD/ucx"
    mkdir mpi/etc
}

add_cuda_to_ucx() {
    library ucx/ucx/libuct_cuda.so.0 '' "$CUDA_HOME/lib64/libcudart.so" "$@"
}

check() { probe toolchain --with-mpi=mpi --require=cuda-aware-mpi; }

test_each_layer_has_its_release_and_its_cuda() {
    install_stack
    add_cuda_to_ucx "-Wl,-rpath,$CUDA_HOME/lib64"
    library ucx/libgdrapi.so.2 'void gdr_runtime_get_version(int *a, int *b) { *a = 2, *b = 4; }'
    library ucx/ucx/libuct_cuda_gdrcopy.so.0 '' ucx/libgdrapi.so.2 "-Wl,-rpath,$PWD/ucx"
    library ucc/libucc.so.1 'const char *ucc_get_version_string(void) { return "1.3.0"; }'
    library ucc/libnccl.so.2 'const char text[] = "NCCL version 2.21.5+cuda12.4";'
    library ucc/ucc/libucc_tl_nccl.so.1 '' ucc/libnccl.so.2 "-Wl,-rpath,$PWD/ucc"
    library mpi/lib/openmpi/mca_coll_ucc.so '' ucc/libucc.so.1 "-Wl,-rpath,$PWD/ucc"
    check
    expect_clean
    expect_json '[.stack[] | [.name, .release, .cuda, .cuda_release]] == [["UCX", "1.18.1", true, "12"],
        ["UCC", "1.3.0", false, null], ["GDRCopy", "2.4", true, null], ["NCCL", "2.21.5", true, "12.4"]]'
}

test_ucx_without_cuda_matters_as_far_as_it_is_used() {
    install_stack
    [[ -e /sys/class/infiniband ]] && skip "this machine has InfiniBand"
    check
    expect_status 0
    expect_finding severity=warning 'says=UCX 1.18.1'
    OMPI_MCA_pml=ucx check
    expect_errors mpi-not-cuda-aware
    expect_finding 'says=built without CUDA' says=OMPI_MCA_pml=ucx
    echo 'pml = ^ucx' >mpi/etc/openmpi-mca-params.conf
    check
    expect_clean
    expect_json '.stack[0].loaded == false and .cuda_aware_mpi'
}

test_what_keeps_the_cuda_module_of_ucx_from_working() {
    install_stack
    export OMPI_MCA_pml=ucx
    add_cuda_to_ucx
    check
    expect_finding severity=error 'says=needs libcudart.so.12'
    export LD_LIBRARY_PATH=$CUDA_HOME/lib64
    local list
    for list in rc,cuda ^tcp all; do UCX_TLS=$list check && expect_clean; done
    for list in rc,sm ^cuda; do UCX_TLS=$list check && expect_finding severity=error "says=UCX_TLS=$list"; done
}

test_the_environment_outranks_the_settings_files() {
    install_stack
    printf '%s\n' 'pml = ob1' '# opal_cuda_support = 1' 'opal_cuda_support = 0' >mpi/etc/openmpi-mca-params.conf
    check
    expect_finding severity=error says=openmpi-mca-params.conf
    OMPI_MCA_opal_cuda_support=true check
    expect_clean
    add_cuda_to_ucx "-Wl,-rpath,$CUDA_HOME/lib64"
    OMPI_MCA_pml=ucx check
    expect_status 0
    expect_finding severity=warning says=reduction
}

test_a_moved_open_mpi() {
    install_stack
    mkdir -p mpi/share/openmpi
    touch mpi/share/openmpi/mpicc-wrapper-data.txt
    # shellcheck disable=SC2016 # for the wrapper
    sed -i -e "s|$PWD/mpi|\$prefix|g" -e '1a prefix=${OPAL_PREFIX:-/gone}; [ -d "$prefix" ] || exit 243' mpi/bin/mpicc
    check
    expect_errors search-path
    expect_finding "fix=export OPAL_PREFIX=$PWD/mpi"
    OPAL_PREFIX=$PWD/mpi check
    expect_status 0
}

test_toolkits_side_by_side_are_listed() {
    hide_installed
    toolkit CUDA/12.4.0 12040
    toolkit CUDA/11.8.0 11080
    mkdir -p CUDA/11.8.0/{bin,include/crt}
    printf '#ifdef __clang__\n#error unsupported\n#endif\n' >CUDA/11.8.0/include/crt/host_config.h
    printf '#!/bin/sh\necho sm_90 sm_35\n' >CUDA/11.8.0/bin/nvcc
    chmod +x CUDA/11.8.0/bin/nvcc
    probe toolchain --with-cuda="$PWD/CUDA/12.4.0"
    expect_json '.toolkits[0] | .chosen and .release == "12.4"'
    expect_json '.toolkits[] | select(.release == "11.8") | .architectures == ["sm_35", "sm_90"]
        and (.host_compilers | any(test("/g[+][+]")) and all(test("clang") | not))'
}

run_tests
