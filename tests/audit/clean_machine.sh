#!/usr/bin/env bash
# A package is judged on a clean machine: its format's base system, and what it depends on.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

MULTIARCH=usr/lib/$(gcc -print-multiarch 2>/dev/null)

# grid_and_app LIBRARY-FOLDER PROGRAM-FOLDER [ARGUMENT...]: grid/ has a library that app/ needs.
grid_and_app() {
    needs_libarchive
    library "grid/$1/libgrid.so.1" grid_open ""
    program "app/$2/app" "" grid_open "grid/$1/libgrid.so.1" "${@:3}"
}

expect_unchecked() {
    expect_status 3
    # shellcheck disable=SC2016 # jq's variables
    expect_json --arg text "$1" 'any(.unchecked[] | .. | strings; contains($text))'
}

# dpkg_has NAME [CONTROL-LINE...]: dpkg has it on record, with the files of the folder NAME.
dpkg_has() {
    export DPKG_ADMINDIR=$WORK/dpkg
    mkdir -p dpkg/info "$1"
    printf '%s\n' "Package: $1" 'Status: install ok installed' "Version: ${VERSION:-1}" \
        "Architecture: $(dpkg --print-architecture)" "${@:2}" '' >>dpkg/status
    find "$1" ! -type d -printf '/%P\n' >"dpkg/info/$1.list"
}

test_a_library_of_this_machine_does_not_count_unless_it_is_declared() {
    needs dpkg-deb
    [[ -e /$MULTIARCH/libelf.so.1 ]] || skip "not Debian"
    program app/usr/bin/app "" elf_version -lelf
    deb app 'Depends: libc6'
    probe audit dist
    expect_errors library-not-found
    expect_finding 'says=nothing that app depends on brings it' "fix=add $(dpkg-query -S libelf.so.1 | sed 's/:.*//;q') to Depends"
    probe audit --sysroot / dist && expect_clean
    deb app 'Depends: libc6, libelf1 | libelf1t64'
    probe audit dist && expect_clean
}

test_the_environments_library_path_does_not_count() {
    grid_and_app lib usr/bin
    deb app 'Depends: libc6'
    LD_LIBRARY_PATH=$PWD/grid/lib probe audit dist
    expect_errors library-not-found
    probe audit --library-path "$PWD/grid/lib" dist && expect_clean
}

test_a_deb_in_view_counts_only_if_it_is_declared() {
    grid_and_app usr/lib usr/bin
    deb grid 'Provides: grid-abi (= 2)'
    local depends
    for depends in 'grid (>= 1)' 'other | grid' 'grid-abi (>= 2)'; do
        deb app "Depends: libc6, $depends"
        probe audit dist && expect_clean
    done
    deb app 'Depends: libc6'
    probe audit dist
    expect_errors library-not-found
    expect_finding 'fix=add grid to Depends'
}

test_an_optional_dependency_is_enough_for_only_a_part_of_a_deb() {
    grid_and_app usr/lib usr/bin
    deb grid && deb app 'Depends: libc6' 'Recommends: grid'
    probe audit dist && expect_errors library-not-found
    program app/usr/bin/plain "" ""
    deb app 'Depends: libc6' 'Recommends: grid'
    probe audit dist
    expect_status 0
    expect_finding severity=warning cause=not-installed
}

test_a_package_of_another_format_brings_nothing() {
    grid_and_app usr/lib usr/bin
    rpm_package grid && deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_a_symlink_counts_only_if_its_own_package_is_declared() {
    needs_libarchive
    plugin grid/usr/lib/libgrid.so.1 grid_open ""
    mkdir -p grid-dev/usr/lib && ln -s libgrid.so.1 grid-dev/usr/lib/libgrid.so
    library other/libgrid.so grid_open ""
    program app/usr/bin/app "" grid_open other/libgrid.so
    deb grid && deb grid-dev 'Depends: grid' && deb app 'Depends: libc6, grid'
    probe audit dist && expect_errors library-not-found
    deb app 'Depends: libc6, grid-dev'
    probe audit dist && expect_clean
}

test_a_library_of_the_base_system_is_only_in_the_systems_folders() {
    needs_libarchive
    plugin other/libz.so.1 inflate "" -Wl,-soname,/opt/builder/libz.so.1
    program app/usr/bin/app "" inflate other/libz.so.1
    deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_a_symlink_may_lead_up_to_a_library_of_the_system() {
    needs_libarchive
    [[ -e /$MULTIARCH/libz.so.1 ]] || skip "not Debian"
    library other/libpack.so.1 inflate ""
    program app/usr/bin/app "" inflate other/libpack.so.1 "$RUNPATH/usr/lib/app/private"
    mkdir -p app/usr/lib/app/private && ln -s "../../../../$MULTIARCH/libz.so.1" app/usr/lib/app/private/libpack.so.1
    deb app 'Depends: libc6, zlib1g'
    probe audit dist && expect_clean
}

test_ldconfig_makes_the_symlink_for_a_soname() {
    grid_and_app usr/lib usr/bin
    mv grid/usr/lib/libgrid.so.1 grid/usr/lib/libgrid.so.1.4
    deb grid && deb app 'Depends: libc6, grid'
    probe audit dist && expect_clean
    deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_an_rpm_may_require_a_file() {
    grid_and_app usr/lib64 usr/bin
    program grid/usr/bin/gridctl "" ""
    rpm_package grid 'AutoReqProv: no' && rpm_package app 'AutoReqProv: no' 'Requires: /usr/bin/gridctl'
    probe audit dist && expect_clean
}

test_a_package_must_not_need_a_newer_glibc_than_it_declares() {
    needs_libarchive
    program app/usr/bin/app "" getrandom # since 2.25
    deb app 'Depends: libc6 (>= 2.17)'
    probe audit dist && expect_errors version-mismatch
    expect_finding 'says=depends on libc6 (>= 2.17)'
    deb app "Depends: libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2))"
    probe audit dist && expect_clean
    program tool/bin/tool "" getrandom
    conda_package tool '__glibc >=2.17,<3.0.a0'
    probe audit dist/tool* && expect_errors version-mismatch
}

test_a_wheel_has_another_only_if_it_requires_it() {
    needs_libarchive
    library grid/libgrid.so.1 grid_open ""
    plugin fast/_core.abi3.so PyInit__core grid_open grid/libgrid.so.1 "$RUNPATH$HERE/../grid"
    wheel grid linux && wheel fast linux
    probe audit dist && expect_errors library-not-found
    wheel middle linux "Requires-Dist: grid; extra == 'gpu'" && wheel fast linux 'Requires-Dist: middle'
    probe audit dist && expect_errors library-not-found
    wheel fast linux 'Requires-Dist: middle[gpu]'
    probe audit dist && expect_clean
}

test_a_declared_library_must_be_within_reach() {
    needs_libarchive
    library other/libcudart.so.12 cudaDeviceReset ""
    plugin fast/_core.abi3.so PyInit__core cudaDeviceReset other/libcudart.so.12
    wheel fast linux 'Requires-Dist: nvidia-cuda-runtime-cu12'
    probe audit dist && expect_errors library-not-found
    expect_finding 'says=no run path to where the dependency'
}

test_an_extension_must_be_for_the_wheels_python() {
    needs_libarchive
    local platform
    platform=$(uname -m)
    plugin "fast/_core.cpython-312-$platform-linux-gnu.so" PyInit__core ""
    wheel fast linux && mv dist/*.whl "dist/fast-1-cp312-cp312-linux_$platform.whl"
    probe audit dist && expect_clean
    mv dist/*.whl "dist/fast-1-cp311-cp311-linux_$platform.whl"
    probe audit dist && expect_errors version-mismatch
    expect_finding 'says=named for Python 3.12'
}

test_a_program_that_has_the_library_does_not_excuse_a_package() {
    grid_and_app usr/lib usr/bin
    library numa/usr/lib/libmemory.so.1 memory_bind ""
    library grid/usr/lib/libgrid.so.1 grid_open memory_bind numa/usr/lib/libmemory.so.1
    deb numa && deb grid 'Depends: libc6' && deb app 'Depends: libc6, grid, numa'
    probe audit dist
    expect_errors library-not-found
    expect_finding file=libgrid.so.1 'fix=add numa to Depends'
}

test_a_wheel_may_go_without_what_only_its_plugins_need() {
    needs_libarchive
    library other/libibverbs.so.1 ibv_open ""
    library net/lib/libnet.so.1 net_start ""
    library net/lib/libnet_rdma.so.1 "" ibv_open other/libibverbs.so.1
    wheel net linux
    probe audit dist && expect_errors library-not-found
    echo 'void *dlopen(); int net_start(void) { return !dlopen("libnet_rdma.so.1", 2); }' |
        compile net/lib/libnet.so.1 -shared -fPIC -ldl
    wheel net linux
    probe audit dist
    expect_status 0
    expect_finding severity=warning 'says=the rest can do without'
}

test_a_conda_package_must_name_what_its_plugins_need() {
    needs_libarchive
    library other/libibverbs.so.1 ibv_open ""
    library net/lib/libnet.so.1 net_start ""
    library net/lib/net/libnet_rdma.so.1 "" ibv_open other/libibverbs.so.1
    conda_package net __glibc
    probe audit dist && expect_errors library-not-found
    jq -c '.constrains = ["rdma-core >=50"]' net/info/index.json >index.json && mv index.json net/info
    tar -cjf dist/net-1-0.tar.bz2 -C net .
    probe audit dist
    expect_status 0
    expect_finding severity=warning 'says=optional dependency'
}

test_a_dependency_of_a_dependency_counts() {
    grid_and_app lib bin "$RPATH$LIB"
    conda_package grid && conda_package middle 'grid >=1,<2' && conda_package app middle
    probe audit dist && expect_clean
    conda_package middle __glibc
    probe audit dist
    expect_errors library-not-found
    expect_finding 'fix=add grid to its run requirements'
}

test_a_dependency_of_which_nothing_is_known_is_not_checked() {
    grid_and_app lib bin "$RPATH$LIB"
    conda_package app 'grid >=2'
    probe audit dist && expect_unchecked libgrid.so.1
    conda_package grid # of a version that does not satisfy it
    probe audit dist && expect_unchecked 'satisfies grid'
}

test_each_package_is_paired_with_a_release_that_it_accepts() {
    grid_and_app lib bin "$RPATH$LIB"
    VERSION=1.9 conda_package grid
    library grid/lib/libgrid.so.1 grid_start ""
    VERSION=1.10 conda_package grid
    conda_package app 'grid >=1,<1.10'
    probe audit dist && expect_clean
    conda_package app 'grid >=1'
    probe audit dist
    expect_finding severity=error symbol=grid_open
}

test_dpkgs_records_tell_what_a_dependency_brings() {
    needs dpkg-deb
    grid_and_app usr/lib usr/bin
    dpkg_has grid && dpkg_has middle 'Depends: grid' && dpkg_has other
    deb app 'Depends: middle'
    probe audit dist && expect_clean
    expect_finding severity=note 'says=the dependency grid brings it'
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

test_each_format_has_its_own_default_folders() {
    [[ $(getconf LONG_BIT) == 64 ]] || skip "lib64 is for 64 bits"
    grid_and_app usr/lib64 usr/bin
    cp -a grid/. app
    rpm_package app
    probe audit dist/*.rpm && expect_clean
    deb app 'Depends: libc6'
    probe audit dist/*.deb && expect_errors library-not-found
}

test_lib_is_usr_lib() {
    grid_and_app lib/grid usr/bin "$RUNPATH/usr/lib/grid"
    cp -a grid/. app
    deb app 'Depends: libc6'
    probe audit dist && expect_clean
}

# offers_alternative NAME: the deb NAME offers its usr/lib/NAME/libgrid.so.1 as the system's.
offers_alternative() {
    mkdir -p "$1/DEBIAN"
    printf '%s\n' '#!/bin/sh' "update-alternatives --install /usr/lib/libgrid.so.1 grid \\" \
        "    /usr/lib/$1/libgrid.so.1 ${PRIORITY:-10}" >"$1/DEBIAN/postinst"
    chmod 755 "$1/DEBIAN/postinst" && deb "$1" 'Depends: libc6'
}

test_an_install_script_may_add_an_alternative() {
    grid_and_app usr/lib/grid usr/bin
    deb app 'Depends: libc6, grid' && deb grid
    probe audit dist && expect_errors library-not-found
    offers_alternative grid
    probe audit dist && expect_clean
}

test_an_alternative_is_that_of_the_declared_package() {
    grid_and_app usr/lib/grid usr/bin
    library fast/usr/lib/fast/libgrid.so.1 grid_start ""
    library mesh/usr/lib/mesh/libgrid.so.1 grid_start ""
    offers_alternative fast && offers_alternative grid && offers_alternative mesh
    deb app 'Depends: libc6, grid'
    probe audit dist && expect_clean
    deb app 'Depends: libc6, fast, grid, mesh' && PRIORITY=20 offers_alternative grid
    probe audit dist && expect_clean
    deb app 'Depends: libc6, mesh'
    probe audit dist && expect_finding severity=error symbol=grid_open
    deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_a_folder_of_ld_so_conf_counts_only_if_its_package_is_declared() {
    grid_and_app opt/grid usr/bin
    mkdir -p paths/etc/ld.so.conf.d && echo /opt/grid >paths/etc/ld.so.conf.d/grid.conf
    deb grid && deb paths && deb app 'Depends: libc6, grid'
    probe audit dist && expect_errors library-not-found
    deb app 'Depends: libc6, grid, paths'
    probe audit dist && expect_clean
}

test_what_another_install_script_does_is_not_checked() {
    grid_and_app opt/grid usr/bin
    mkdir app/DEBIAN && cp -a grid/. app
    printf '%s\n' '#!/bin/sh' 'echo /opt/grid >/etc/ld.so.conf.d/grid.conf' >app/DEBIAN/postinst
    chmod 755 app/DEBIAN/postinst && deb app 'Depends: libc6'
    probe audit dist && expect_unchecked 'depends on the install script'
}

test_a_musllinux_wheel_has_musl_and_no_glibc() {
    needs_libarchive
    local musl
    musl=musl-$(uname -m).so.1
    library "root/lib/ld-$musl" puts "" -nostdlib
    library "libc.$musl" puts "" -nostdlib
    plugin fast/_core.abi3.so PyInit__core puts -nostdlib "libc.$musl"
    wheel fast musllinux_1_2
    probe audit --sysroot root dist && expect_clean
    expect_json '.packages[0].manylinux == "musllinux_1_2"'
    probe audit dist
    [[ -e /lib/ld-$musl ]] || expect_unchecked 'musl is not installed'
    plugin fast/_core.abi3.so PyInit__core puts
    wheel fast musllinux_1_2
    probe audit dist && expect_errors library-not-found
}

test_the_declared_processor_is_compared_with_the_files() {
    needs_libarchive
    [[ $(uname -m) != s390x ]] || skip "that is this machine's"
    plugin fast/_core.abi3.so PyInit__core ""
    PROCESSOR=s390x wheel fast linux
    probe audit dist/*.whl && expect_errors wrong-architecture
    program app/usr/bin/app "" ""
    PROCESSOR=s390x deb app
    probe audit dist/*.deb && expect_errors wrong-architecture
}

test_an_extension_for_another_processor_needs_a_native_one_beside_it() {
    needs_libarchive
    [[ $(uname -m) != s390x ]] || skip "that is this machine's"
    plugin fast/_util.abi3.so PyInit__util ""
    plugin fast/_core.cpython-311-s390x-linux-gnu.so PyInit__core "" && make_foreign fast/_core.*
    wheel fast linux
    probe audit dist && expect_errors wrong-architecture
    plugin "fast/_core.cpython-311-$(uname -m)-linux-gnu.so" PyInit__core ""
    wheel fast linux
    probe audit dist && expect_status 0
}

test_firmware_among_a_packages_data_is_left_alone() {
    program app/usr/bin/app "" ""
    program app/usr/share/app/boot.img "" "" -nostdlib -e main && make_foreign app/usr/share/app/boot.img
    deb app 'Depends: libc6'
    probe audit dist && expect_clean
}

test_a_wheel_for_another_system_is_not_called_clean() {
    PROCESSOR=arm64 wheel fast macosx_11_0
    probe audit dist && expect_unchecked 'only packages for Linux'
    plugin fast/_core.abi3.so PyInit__core ""
    wheel fast linux
    probe audit dist && expect_clean
    expect_finding severity=note 'says=another system'
}

test_plugins_are_not_blamed_for_what_their_host_may_get_from_a_dependency() {
    needs_libarchive
    library other/libpool.so.1 pool_take ""
    host app/usr/sbin/server server_log other/libpool.so.1
    plugin app/usr/lib/server/modules/mod_base.so base_open server_log
    plugin app/usr/lib/server/modules/mod_more.so "" "server_log base_open pool_take"
    deb app 'Depends: libc6, libpool1'
    probe audit dist && expect_unchecked libpool.so.1
}

test_a_plugins_host_may_be_in_another_package_of_its_project() {
    needs_libarchive
    host tools/usr/bin/dump "tree_walk tree_print"
    host compiler/usr/bin/compile "tree_walk tree_print parse_name"
    plugin tools/usr/lib/tools/plugin/names.so "" "tree_walk tree_print parse_name"
    deb tools 'Depends: libc6'
    probe audit dist && expect_errors undefined-symbol
    deb tools 'Depends: libc6, compiler (= 1)'
    probe audit dist && expect_unchecked 'its host may be in compiler'
    deb compiler 'Depends: libc6'
    probe audit dist && expect_clean
}

test_a_library_may_be_a_plugin_by_the_name_of_its_symlink() {
    needs_libarchive
    library match/usr/lib/libscript-match.so.2 open_match script_push
    mkdir -p match/usr/lib/script/5 && ln -s ../../libscript-match.so.2 match/usr/lib/script/5/match.so
    deb match 'Depends: libc6'
    probe audit dist && expect_status 0
    rm match/usr/lib/script/5/match.so && deb match 'Depends: libc6'
    probe audit dist && expect_errors undefined-symbol
}

# Its program needs a library of the site's, and a function that its own library has lost.
masked_fault() {
    library other/libvendor.so.1 vendor_start ""
    library p/lib/libgrid.so.1 "grid_open grid_tune" ""
    program p/bin/app "" "vendor_start grid_open grid_tune" p/lib/libgrid.so.1 other/libvendor.so.1 "$RUNPATH$LIB"
    cp -a p whole
    library p/lib/libgrid.so.1 grid_open ""
}

test_an_allowed_library_excuses_only_the_symbols_that_it_may_have() {
    masked_fault
    probe audit --allow 'libvendor.so.*' whole && expect_clean
    probe audit --allow 'libvendor.so.*' p
    expect_status 1
    expect_json '[.findings[] | select(.severity == "error") | .symbols[]] == ["grid_tune"]'
}

test_an_allowed_library_of_cuda_does_not_hide_the_names_of_others() {
    library other/libcudart.so.12 cudaDeviceReset ""
    library p/lib/libgrid.so.1 "" "cudaDeviceReset MPI_Init curl_easy_init" other/libcudart.so.12
    program p/bin/app "" "" p/lib/libgrid.so.1 "$RUNPATH$LIB"
    probe audit --allow 'libcudart.so.*' p
    expect_json '[.findings[] | select(.severity == "error") | .symbols[]] | sort == ["MPI_Init", "curl_easy_init"]'
}

test_a_library_in_the_baseline_does_not_hide_a_new_symbol() {
    masked_fault
    run audit --save-json=before.json whole
    probe audit --baseline before.json whole && expect_clean
    probe audit --baseline before.json p
    expect_finding severity=error symbol=grid_tune
    run audit --save-json=after.json p
    probe audit --baseline after.json p && expect_clean
}

run_tests
