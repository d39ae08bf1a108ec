#!/usr/bin/env bash
# The evidence that a dependency which is not in view brings a library.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

# dpkg_has NAME [CONTROL-LINE...]: dpkg has it on record, with the files of the folder NAME.
dpkg_has() {
    export DPKG_ADMINDIR=$WORK/dpkg
    mkdir -p dpkg/info "$1"
    printf '%s\n' "Package: $1" 'Status: install ok installed' "Version: ${VERSION:-1}" \
        "Architecture: $(dpkg --print-architecture)" "${@:2}" '' >>dpkg/status
    find "$1" ! -type d -printf '/%P\n' >"dpkg/info/$1.list"
}

test_a_declared_library_must_be_within_reach() {
    needs_libarchive
    library other/libcudart.so.12 cudaDeviceReset ""
    plugin fast/_core.abi3.so PyInit__core cudaDeviceReset other/libcudart.so.12
    wheel fast linux 'Requires-Dist: nvidia-cuda-runtime-cu12'
    probe audit dist && expect_errors library-not-found
    expect_finding 'says=no run path to where the dependency'
}

test_a_dependency_of_which_nothing_is_known_is_not_checked() {
    grid_and_app lib bin "$RPATH$LIB"
    conda_package app 'grid >=2'
    probe audit dist && expect_unchecked libgrid.so.1
    conda_package grid # of a version that does not satisfy it
    probe audit dist && expect_unchecked 'satisfies grid'
}

test_dpkgs_records_tell_what_a_dependency_brings() {
    needs dpkg-deb
    grid_and_app usr/lib usr/bin
    dpkg_has grid && dpkg_has middle 'Depends: grid' && dpkg_has other
    deb app 'Depends: middle'
    probe audit dist && expect_clean
    expect_finding severity=note 'says=the dependency grid provides it'
    deb app 'Depends: other'
    probe audit dist
    expect_errors library-not-found
    expect_finding 'fix=add grid to Depends'
}

test_condas_cache_tells_what_a_dependency_brings() {
    grid_and_app lib bin "$RPATH$LIB"
    conda_package grid && conda_package other && rm dist/*
    mkdir cache && mv grid cache/grid-1-0 && mv other cache/other-1-0
    export CONDA_PKGS_DIRS=$PWD/cache
    conda_package app grid
    probe audit dist && expect_clean
    conda_package app other
    probe audit dist && expect_errors library-not-found
    mkdir -p mamba/pkgs/https/host/channel && mv cache mamba/pkgs/https/host/channel/linux-64
    MAMBA_ROOT_PREFIX=$PWD/mamba probe audit dist && expect_errors library-not-found
}

test_pips_records_tell_what_a_dependency_brings() {
    needs_libarchive
    needs unzip
    local site=env/lib/python3.11/site-packages
    library grid/libgrid.so.1 grid_open ""
    plugin fast/_core.abi3.so PyInit__core grid_open grid/libgrid.so.1 "$RUNPATH$HERE/../grid"
    wheel grid linux && mkdir -p "$site" && unzip -q dist/* -d "$site" && rm dist/*
    wheel fast linux 'Requires-Dist: Grid>=1'
    probe audit dist && expect_unchecked libgrid.so.1
    VIRTUAL_ENV=$PWD/env probe audit dist && expect_clean
}

test_rpms_database_tells_what_a_dependency_brings() {
    needs rpm
    grid_and_app usr/lib64 usr/bin
    rpm_package grid 'AutoReqProv: no' && rpm_package other 'AutoReqProv: no'
    echo "%_dbpath $PWD/database" >.rpmmacros
    rpm -i --justdb --nodeps dist/* && rm dist/*
    rpm_package app 'AutoReqProv: no' 'Requires: (grid >= 1 or mesh)'
    probe audit dist && expect_clean
    rpm_package app 'AutoReqProv: no' 'Requires: other'
    probe audit dist && expect_errors library-not-found
}

# cuda_wheel [METADATA-LINE...]: its extension needs the runtime of CUDA 12.
cuda_wheel() {
    needs_libarchive
    library other/libcudart.so.12 cudaDeviceReset ""
    plugin fast/_core.abi3.so PyInit__core cudaDeviceReset other/libcudart.so.12 "$RUNPATH$HERE/../nvidia/cuda_runtime/lib"
    wheel fast linux "$@"
    probe audit dist
}

test_nvidias_wheels_are_known_by_name_and_version() {
    cuda_wheel 'Requires-Dist: nvidia-cuda-runtime-cu12' && expect_clean
    cuda_wheel 'Requires-Dist: cuda-toolkit[cudart]==12.*' && expect_clean
    cuda_wheel 'Requires-Dist: nvidia-cublas-cu12' && expect_errors library-not-found
    cuda_wheel 'Requires-Dist: nvidia-cuda-runtime>=13,<14'
    expect_errors library-not-found
    expect_finding 'says=is for a release that has another soname'
}

test_a_marker_can_rule_a_requirement_out() {
    cuda_wheel "Requires-Dist: nvidia-cuda-runtime-cu12; platform_machine == '$(uname -m)'" && expect_clean
    cuda_wheel 'Requires-Dist: nvidia-cuda-runtime-cu12; sys_platform == "win32"'
    expect_errors library-not-found
    expect_finding 'says=does not apply wherever this wheel'
    cuda_wheel 'Requires-Dist: nvidia-cuda-runtime-cu12; python_version < "3.12"' && expect_errors library-not-found
    cuda_wheel 'Requires-Dist: nvidia-cuda-runtime-cu12; implementation_name == "pypy"' && expect_errors library-not-found
    mv dist/*.whl "dist/fast-1-pp310-pypy310_pp73-linux_$(uname -m).whl"
    probe audit dist && expect_clean
}

test_a_conda_pin_decides_the_release_of_cuda() {
    needs_libarchive
    library other/libcudart.so.12 cudaDeviceReset ""
    program app/bin/app "" cudaDeviceReset other/libcudart.so.12 "$RPATH$LIB"
    conda_package app cuda-cudart 'cuda-version >=12,<13'
    probe audit dist && expect_clean
    conda_package app cuda-cudart 'cuda-version >=13,<14'
    probe audit dist && expect_errors library-not-found
    conda_package app 'cuda-cudart >=12'
    probe audit dist
    expect_status 0
    expect_finding severity=warning 'fix=upper bound'
}

run_tests
