#!/usr/bin/env bash
# A package's files are compared with the processor, libc and Python that it declares.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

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
    expect_finding severity=note 'says=another operating system'
}

run_tests
