#!/usr/bin/env bash
# A package is judged on a clean machine: its format's base system, and what it depends on.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

test_a_library_of_this_machine_does_not_count_unless_it_is_declared() {
    needs dpkg-deb
    [[ -e /$MULTIARCH/libelf.so.1 ]] || skip "not Debian"
    program app/usr/bin/app "" elf_version -lelf
    deb app 'Depends: libc6'
    probe audit dist
    expect_errors library-not-found
    expect_finding 'says=no dependency of app provides it' "fix=add $(dpkg-query -S libelf.so.1 | sed 's/:.*//;q') to Depends"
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
    run audit dist
    expect_output 'app loads only where'
    ! grep -F 'optional dependency' "$OUT" || fail "the text report is not brief"
    run audit --verbose dist && expect_output 'optional dependency'
    run audit --warnings-as-errors dist && expect_output 'optional dependency'
}

test_a_package_of_another_format_brings_nothing() {
    grid_and_app usr/lib usr/bin
    rpm_package grid && deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_an_rpm_may_require_a_file() {
    grid_and_app usr/lib64 usr/bin
    program grid/usr/bin/gridctl "" ""
    rpm_package grid 'AutoReqProv: no' && rpm_package app 'AutoReqProv: no' 'Requires: /usr/bin/gridctl'
    probe audit dist && expect_clean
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
    expect_finding severity=warning 'says=an optional part of'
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

run_tests
