#!/usr/bin/env bash
# Wheels, conda packages, debs, rpms and tarballs; and Python environments.
# shellcheck source=tests/audit/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

needs_libarchive() {
    needs gcc zip tar
    "$CUDA_PROBE" --version | grep -q '^Packages: read' || skip "built without libarchive"
}

# wheel NAME TAG [METADATA-LINE...]: packs the folder NAME into dist/.
wheel() {
    mkdir -p "$1-1.dist-info" dist
    printf '%s\n' "Name: $1" 'Version: 1' "${@:3}" >"$1-1.dist-info/METADATA"
    zip -qr "dist/$1-1-py3-none-$2_$(uname -m).whl" "$1" "$1-1.dist-info"
}

# A prefix in p/ whose program calls a function that its library has lost.
broken_prefix() {
    needs_libarchive
    library p/lib/libgrid.so.1 "grid_open grid_tune" ""
    program p/bin/app "" "grid_open grid_tune" p/lib/libgrid.so.1 "$RUNPATH$LIB"
    cp -a p whole
    library p/lib/libgrid.so.1 "grid_open" ""
}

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

# deb NAME FOLDER [CONTROL-LINE...]
deb() {
    mkdir -p "$1/DEBIAN" "$1/opt/grid"
    cp -a "$2" "$1/opt/grid"
    printf '%s\n' "Package: $1" 'Version: 1' 'Architecture: all' 'Maintainer: none' \
        'Description: a test' "${@:3}" >"$1/DEBIAN/control"
    dpkg-deb -b "$1" "$1.deb"
}

test_debs_are_judged_together_and_by_what_they_declare() {
    needs dpkg-deb
    broken_prefix
    deb libgrid1 p/lib
    deb app p/bin 'Depends: libgrid1 (>= 1)'
    deb careless p/bin
    expect_lost_function app.deb libgrid1.deb
    probe audit app.deb
    expect_clean
    expect_finding severity=note says=libgrid1
    probe audit careless.deb
    expect_errors library-not-found
}

test_an_rpm() {
    needs rpmbuild
    broken_prefix
    printf '%s\n' 'Name: grid' 'Version: 1' 'Release: 1' 'Summary: a test' 'License: none' %description . \
        %install "mkdir -p %{buildroot}/opt; cp -a $PWD/p %{buildroot}/opt" %files /opt/p >grid.spec
    rpmbuild -bb -D "_topdir $PWD/rpm" grid.spec
    expect_lost_function rpm/RPMS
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

test_a_damaged_package_is_named() {
    broken_prefix
    local name
    mkdir dist
    tar -czf whole.tgz whole && zip -qr whole.whl whole && tar -cf whole.tar whole
    for name in whole.{tgz,whl,tar}; do
        head -c 2000 "$name" >"dist/cut-$name"
        run audit "dist/cut-$name" && expect_status 3 && expect_output "cut-$name: not checked"
    done
    cp whole.tgz dist
    probe audit dist
    expect_status 3
    expect_json '.unchecked | length == 3'
}

test_no_member_reaches_outside_the_scratch_folder() {
    needs python3
    broken_prefix
    mkdir outside scratch
    python3 - <<'PYTHON'
import os, tarfile
with tarfile.open("odd.tar", "w") as tar:
    link = tarfile.TarInfo("lib")
    link.type, link.linkname = tarfile.SYMTYPE, os.path.abspath("outside")
    tar.addfile(link)
    for name in ("lib/libone.so", "../" * 12 + os.path.abspath("outside/libtwo.so"), os.path.abspath("outside/libthree.so")):
        member = tar.gettarinfo("p/lib/libgrid.so.1")
        member.name = name
        tar.addfile(member, open("p/lib/libgrid.so.1", "rb"))
PYTHON
    TMPDIR=$PWD/scratch probe audit odd.tar
    expect_status 3
    expect_json 'any(.unchecked[]; tostring | contains("libtwo.so"))'
    [[ -z $(find outside scratch -mindepth 1) ]] || fail "files were left: $(find outside scratch)"
}

test_a_package_past_a_limit_is_refused() {
    needs python3
    broken_prefix
    local depth
    python3 -c 'import tarfile; m = tarfile.TarInfo("lib/libbig.so"); m.size = 33 << 30; open("big.tar", "wb").write(m.tobuf() + bytes(4096))'
    run audit big.tar && expect_status 3 && expect_output 'limit of 32 GiB'
    tar -cf 0.tar whole
    for depth in {1..4}; do tar -cf "$depth.tar" "$((depth - 1)).tar"; done
    probe audit 3.tar
    expect_clean
    run audit 4.tar && expect_status 3 && expect_output 'limit of 4 deep'
}

run_tests
