#!/usr/bin/env bash
# Wheels, conda packages, debs, rpms and tarballs; and Python environments.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

expect_lost_function() {
    probe audit "$@"
    expect_status 1
    expect_finding severity=error symbol=grid_tune file=bin/app
}

test_tarballs() {
    broken_prefix
    tar -czf p.tar.gz p && expect_lost_function p.tar.gz
    tar -cJf p.tar.xz -C p . && expect_lost_function p.tar.xz
    tar -czf whole.tgz whole && probe audit whole.tgz && expect_clean
}

test_both_forms_of_conda_package() {
    needs zstd
    broken_prefix
    mkdir p/info
    echo '{"name": "grid", "version": "1", "depends": []}' >p/info/index.json
    tar -cjf grid-1-0.tar.bz2 -C p bin lib info && expect_lost_function grid-1-0.tar.bz2
    tar --zstd -cf pkg-grid-1-0.tar.zst -C p bin lib
    tar --zstd -cf info-grid-1-0.tar.zst -C p info
    zip -q grid-1-0.conda ./*.zst && expect_lost_function grid-1-0.conda
}

test_condas_placeholder_counts_only_where_it_is_declared() {
    needs_libarchive
    local placeholder=/build/_h_env_placehold_placehold
    library p/lib/libgrid.so.1 grid_open ""
    program p/bin/app "" grid_open p/lib/libgrid.so.1 "$RPATH$placeholder/lib"
    mkdir p/info
    echo '{"name": "grid", "version": "1"}' >p/info/index.json
    tar -cjf undeclared.tar.bz2 -C p bin lib info
    probe audit undeclared.tar.bz2
    expect_errors library-not-found
    echo "$placeholder binary bin/app" >p/info/has_prefix
    tar -cjf declared.tar.bz2 -C p bin lib info
    probe audit declared.tar.bz2
    expect_clean
}

test_debs_are_judged_together() {
    broken_prefix
    mkdir -p libgrid1/opt/grid app/opt/grid
    cp -a p/lib libgrid1/opt/grid && deb libgrid1
    cp -a p/bin app/opt/grid && deb app 'Depends: libgrid1 (>= 1)'
    expect_lost_function dist
}

test_an_rpm() {
    broken_prefix
    mkdir -p grid/opt && cp -a p grid/opt
    rpm_package grid
    expect_lost_function dist
}

test_diff_takes_two_packages() {
    broken_prefix
    tar -czf old.tgz -C whole . && tar -czf new.tgz -C p .
    probe diff old.tgz new.tgz
    expect_json '[.removed[].symbol] == ["grid_tune"]'
}

test_a_wheels_extension_is_loaded_at_once_and_with_its_neighbours() {
    needs_libarchive
    library base/libbase.so base_start ""
    plugin fast/_core.abi3.so PyInit__core "base_start cuInit" base/libbase.so "$RUNPATH$HERE/../base"
    wheel base linux
    wheel fast linux 'Requires-Dist: base'
    probe audit dist
    expect_errors missing-library
    expect_finding symbol=cuInit fails_at=load
    expect_findings 1
}

test_copies_that_stand_for_symlinks_are_one_library() {
    library net/lib/libhooks.so.1 hook base_log
    library net/lib/libbase.so.1 "base_log base_start" hook net/lib/libhooks.so.1 "$RUNPATH$HERE"
    program net/bin/info "" base_start net/lib/libbase.so.1 "$RUNPATH$LIB"
    cp net/lib/libhooks.so{.1,} && cp net/lib/libhooks.so.1{,.0.0}
    wheel net linux
    probe audit dist
    expect_clean
    expect_json '.coverage | contains("2 shared objects")'
}

test_a_wheel_that_needs_more_than_its_tag_allows() {
    needs_libarchive
    plugin fast/_core.abi3.so PyInit__core getrandom # of glibc 2.25
    wheel fast manylinux_2_28
    probe audit dist
    expect_clean
    run audit dist && expect_output 'glibc 2.25'
    rm dist/*
    wheel fast manylinux2014
    probe audit dist
    expect_errors version-mismatch
    expect_finding symbol=getrandom says=GLIBC_2.25
}

test_the_needs_of_many_packages_take_one_line() {
    local name
    needs_libarchive
    for name in one two three four five; do
        plugin "$name/_core.abi3.so" PyInit__core getrandom
        wheel "$name" manylinux_2_28
    done
    run audit dist
    expect_output '5 packages  at most glibc 2.25'
    [[ $(wc -l <"$OUT") == 3 ]] || fail "the report is not brief"
    run audit --verbose dist
    [[ $(grep -c 'glibc 2.25' "$OUT") == 6 ]] || fail "--verbose does not list each package"
}

test_the_tag_limits_every_family_of_version_nodes() {
    local row name node tag
    for row in "libgcc_s.so.1 GCC_12.0.0 manylinux_2_35" "libz.so.1 ZLIB_1.2.12 manylinux_2_37" "libstdc++.so.6 CXXABI_1.3.13 manylinux_2_34"; do
        read -r name node tag <<<"$row"
        echo "$node { global: newest; };" >map
        library "system/$name" newest "" -Wl,--version-script=map
        plugin fast/_core.abi3.so PyInit__core newest "system/$name"
        PROCESSOR=x86_64 wheel fast manylinux_2_28
        [[ $(uname -m) == x86_64 ]] || skip "the tags are those of x86-64"
        probe audit dist
        expect_errors version-mismatch
        expect_finding "says=$node" "fix=tag the wheel $tag"
        expect_json ".packages[0].manylinux == \"$tag\""
    done
}

test_the_lowest_driver_follows_from_the_functions_in_use() {
    library other/libcudart.so.12 cudaDeviceReset ""
    library other/libcuda.so.1 "cuInit cuGreenCtxCreate" ""
    library fast/libold.so "" "cudaDeviceReset cuInit" other/*
    wheel fast linux 'Requires-Dist: nvidia-cuda-runtime-cu12'
    probe audit dist
    expect_json '.packages[0] | .driver == 525 and .libraries == ["libcuda.so.1", "libcudart.so.12"]'
    library fast/libnew.so "" cuGreenCtxCreate other/*
    wheel fast linux 'Requires-Dist: nvidia-cuda-runtime-cu12'
    probe audit dist
    expect_json '.packages[0].driver == 550'
}

test_an_extension_for_another_pytorch_names_its_distribution() {
    needs g++
    local site=env/lib/python3.11/site-packages
    mkdir -p "$site"/{torch/lib,{fast,torch}-1.dist-info}
    echo 'namespace c10 { int pick(int) { return 0; } }' | g++ -shared -fPIC -xc++ - -Wl,-soname,libc10.so -o "$site/torch/lib/libc10.so"
    echo 'namespace c10 { int pick(int); } extern "C" int PyInit_fast() { return c10::pick(0); }' |
        g++ -shared -fPIC -xc++ - -xnone "$site/torch/lib/libc10.so" -o "$site/fast.abi3.so"
    printf 'Name: fast\nVersion: 1\n' >"$site/fast-1.dist-info/METADATA"
    echo 'fast.abi3.so,,' >"$site/fast-1.dist-info/RECORD"
    printf 'Name: torch\nVersion: 1\n' >"$site/torch-1.dist-info/METADATA"
    echo 'torch/lib/libc10.so,,' >"$site/torch-1.dist-info/RECORD"
    probe audit env
    expect_clean
    echo 'namespace c10 { int pick(char) { return 0; } }' | g++ -shared -fPIC -xc++ - -Wl,-soname,libc10.so -o "$site/torch/lib/libc10.so"
    probe audit env
    expect_errors version-mismatch
    expect_finding 'says=belongs to fast 1' 'fix=--no-binary fast fast'
}

test_an_extension_with_another_string_abi_than_pytorchs() {
    needs g++
    mkdir -p site-packages/torch/lib
    local c10=(g++ -shared -fPIC -xc++ c10.cc "-Wl,-soname,libc10.so" -o site-packages/torch/lib/libc10.so)
    printf '#include <string>\nnamespace c10 { int warn(std::string) { return 0; } }\n' >c10.cc && "${c10[@]}"
    printf '#include <string>\nnamespace c10 { int warn(std::string); }\nextern "C" int PyInit_fast() { return c10::warn(""); }\n' |
        g++ -shared -fPIC -xc++ - -xnone site-packages/torch/lib/libc10.so -o site-packages/fast.abi3.so
    "${c10[@]}" -D_GLIBCXX_USE_CXX11_ABI=0
    probe audit site-packages
    expect_errors cxx-abi
}

run_tests
