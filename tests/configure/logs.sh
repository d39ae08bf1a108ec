#!/usr/bin/env bash
# explain on what a configure step has logged or printed, away from its folder.
# shellcheck disable=SC2016,SC2119 # the dollars are part of the logs; the helpers need no arguments
# shellcheck source=tests/configure/lib.sh
. "$(dirname "$0")/lib.sh"

explain_lines() {
    printf '%s\n' "$@" >log
    probe explain log
}

test_config_log_and_the_console_agree() {
    stopping_tree
    ! configure_tree --with-cuda="$KIT" >console 2>&1 || fail "it passed"
    cp tree/config.log log
    sed 's/^/[2024-05-01T10:00:00Z] /; s/$/\r/' log >pasted
    local file
    for file in log pasted console; do
        CUDA_HOME=$KIT probe explain "$file"
        expect_errors search-path
        expect_finding "fix=$STUBS"
        expect_json '.findings | length == 1'
    done
}

test_a_configure_that_passed_is_clean() {
    dropping_tree
    configure_tree >console
    probe explain <tree/config.log
    expect_clean
    probe explain console
    expect_clean
    configure_tree --with-cuda="$KIT"
    probe explain <tree/config.log
    expect_errors feature-dropped
}

test_a_summary_says_that_cuda_is_off() {
    local checks=('checking for cuda library (cuda) in /srv/cuda... not found'
        'checking if MCA component accelerator:cuda can compile... no' 'CUDA support: no')
    explain_lines '$ ./configure --with-cuda=/srv/cuda' "${checks[@]}"
    expect_errors feature-dropped
    expect_flags --with-cuda-libdir=/srv/cuda/lib64/stubs
    explain_lines '$ ./configure' "${checks[@]}"
    expect_clean
}

test_a_warning_has_the_reason() {
    explain_lines 'checking if --with-cuda-libdir is set... not found' \
        'configure: WARNING: Expected file /usr/lib64/libcuda.* not found' 'configure: error: Cannot continue'
    expect_finding cause=search-path says=-lcuda
}

test_a_package_is_named() {
    explain_lines 'checking for only_elsewhere... no' 'checking for pmix header at /opt/pmix/include... not found' \
        'configure: error: External PMIx requested but not found.'
    expect_finding cause=not-installed says=PMIx
}

test_the_program_is_missed_and_not_the_header_before_it() {
    explain_lines 'checking for gdrapi.h... no' 'checking for nvcc... notfound' \
        'configure: error: CUDA support is requested but cuda packages cannot be found'
    expect_finding cause=not-installed 'says=nvcc is not found'
}

test_an_error_without_a_known_cause_is_quoted() {
    explain_lines 'checking for cbrt... no' 'configure: error: the moon is in the wrong phase'
    expect_status 3
    expect_json '.findings == [] and (.unchecked[0].why | contains("wrong phase"))'
}

test_cmake_finds_no_nvcc() {
    explain_lines '-- The CUDA compiler identification is unknown' \
        'CMake Error at /usr/share/cmake/Modules/CMakeDetermineCUDACompiler.cmake:603 (message):' \
        '  Failed to detect a default CUDA architecture.' '-- Configuring incomplete, errors occurred!'
    expect_finding cause=not-installed fix=CMAKE_CUDA_COMPILER
}

test_the_event_log_of_a_later_cmake() {
    local event=('  -' '    kind: "try_compile-v1"' '    checks:')
    explain_lines 'events:' "${event[@]}" '      - "Looking for cbrt"' '      stdout: |' \
        "        check.c:(.text+0x5): undefined reference to \`cbrt'" '      exitCode: 2' \
        "${event[@]}" '      - "Check for working CUDA compiler: /opt/cuda/bin/nvcc"' '      stdout: |' \
        "        nvcc fatal   : Unsupported gpu architecture 'compute_35'" '      exitCode: 2'
    expect_errors gpu-architecture
}

test_the_builds_errors_after_configure_still_count() {
    explain_lines 'configure:10: checking for sqrt' "conftest.c:(.text+0x5): undefined reference to \`sqrt'" \
        'configure:11: result: no' 'configure: exit 0' "app.c:(.text+0x9): undefined reference to \`cudaFree'"
    expect_json '[.findings[].symbols[]] == ["cudaFree"]'
}

test_colour_codes_in_config_log() {
    needs autoconf
    printf '%s\n' 'AC_INIT([a], [1])' AC_PROG_CC 'AC_CHECK_HEADER([nope.h], [], [AC_MSG_ERROR([no nope])])' \
        AC_OUTPUT >configure.ac
    autoconf
    ./configure CFLAGS=-fdiagnostics-color=always || true
    probe predict
    expect_finding 'says=stops: nope.h is not found'
}

run_tests
