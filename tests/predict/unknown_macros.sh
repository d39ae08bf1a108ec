#!/usr/bin/env bash
# Before configure, units are preprocessed and parsed with what configure will find out unknown.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# write FILE LINE...: in the tree.
write() {
    mkdir -p "$(dirname "tree/$1")"
    printf '%s\n' "${@:2}" >"tree/$1"
}

# package LINE...: a program solver, whose main() calls solver_run(), with these lines in configure.ac.
package() {
    write configure.ac 'AC_INIT([solver], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC \
        'AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=DIR], [use that toolkit])])' "$@" AC_OUTPUT
    write Makefile.am 'bin_PROGRAMS = solver' 'solver_SOURCES = main.c run.c'
    write main.c 'int solver_run(void);' 'int main(void) { return solver_run(); }'
    write run.c 'int solver_run(void) { return 0; }'
}

expect_no_error() {
    probe predict tree "$@"
    expect_status 0
}

expect_missing() {
    probe predict tree
    expect_status 1
    expect_finding severity=error "symbol=$1"
}

test_a_macro_makes_the_definition_static() {
    package
    write run.c '#define API static' 'API int solver_run(void) { return 0; }'
    expect_missing solver_run
}

test_a_macro_that_configure_defines_may_be_anything() {
    package
    write run.c '#include "config.h"' '#ifdef HAVE_FAST_PATH' '#define API static' '#else' '#define API' '#endif' \
        'API int solver_run(void) { return 0; }'
    expect_no_error
}

test_the_flags_of_the_makefile_name_the_definition() {
    package
    write run.c 'int ENTRY(void) { return 0; }'
    echo 'AM_CPPFLAGS = -DENTRY=solver_run' >>tree/Makefile.am
    expect_no_error
    sed -i 's/=solver_run/=solver_start/' tree/Makefile.am
    expect_missing solver_run
}

test_a_list_that_one_includer_turns_into_definitions() {
    package
    write steps.h '#ifndef STEP' '#define STEP(name) int solver_##name(void);' '#endif' 'STEP(run)' 'STEP(stop)'
    write main.c '#include "steps.h"' 'int main(void) { return solver_run() + solver_stop(); }'
    write run.c '#define STEP(name) int solver_##name(void) { return 0; }' '#include "steps.h"'
    expect_no_error
}

test_a_call_under_an_unknown_condition_is_no_error() {
    package
    write run.c 'int solver_trace(void);' 'int solver_run(void) {' '#if HAVE_TRACING' 'solver_trace();' '#endif' 'return 0; }'
    expect_no_error
    sed -i 's/HAVE_TRACING/1/' tree/run.c
    expect_missing solver_trace
}

test_a_folder_that_make_never_enters_is_neither_judged_nor_listed() {
    package
    echo 'DIST_SUBDIRS = old' >>tree/Makefile.am
    write old/Makefile.am 'bin_PROGRAMS = stale' 'include absent.am'
    write old/stale.c 'int solver_gone(void);' 'int main(void) { return solver_gone(); }'
    probe predict tree
    expect_clean
    expect_json '.unchecked == []'
}

test_a_folder_that_a_missing_fragment_may_list_is_judged() {
    package
    echo 'include folders.am' >>tree/Makefile.am
    write extra/Makefile.am 'bin_PROGRAMS = extra' 'extra_LDADD = -lcudart'
    write extra/extra.c '#include <cuda_runtime.h>' 'int main(void) { return cudaThreadExit(); }'
    needs_cuda_13
    probe predict tree
    expect_finding symbol=cudaThreadExit
}

test_a_unit_past_a_limit_is_unchecked() {
    package
    local i
    for i in {1..40}; do echo "#define M$i M$((i - 1)) M$((i - 1))"; done >>tree/run.c
    printf '#define M0 ;\nM40\n' >>tree/run.c
    probe predict tree
    expect_unchecked 'more tokens than the limit'
}

needs_cuda_13() {
    needs nvcc
    nvcc --version | grep -q 'release 1[3-9]' || skip "the toolkit is older than 13"
}

test_a_removed_name_that_a_macro_pastes_together() {
    needs_cuda_13
    package
    write run.c '#include <cuda_runtime.h>' '#define CALL(name) cuda##name()' 'int solver_run(void) { return CALL(ThreadExit); }'
    probe predict tree -- "--with-cuda=$CUDA"
    expect_errors removed-api
    expect_finding symbol=cudaThreadExit
}

test_code_under_the_macro_that_an_argument_defines() {
    needs_cuda_13
    package 'AC_ARG_ENABLE([offload])' 'AS_IF([test "$enable_offload" = yes], [AC_DEFINE([USE_OFFLOAD], [1], [On a GPU])])'
    write run.c '#ifdef USE_OFFLOAD' '#include <cuda_runtime.h>' 'int solver_stop(void) { return cudaThreadExit(); }' '#endif' \
        'int solver_run(void) { return 0; }'
    expect_no_error -- "--with-cuda=$CUDA"
    probe predict tree -- "--with-cuda=$CUDA" --enable-offload
    expect_errors removed-api
}

test_an_architecture_in_the_arguments_that_the_toolkit_has_dropped() {
    needs_cuda_13
    package 'AC_ARG_VAR([NVCCFLAGS], [for nvcc])'
    echo '#include <cuda_runtime.h>' >>tree/run.c
    expect_no_error -- "--with-cuda=$CUDA" NVCCFLAGS=-arch=sm_90
    probe predict tree -- "--with-cuda=$CUDA" NVCCFLAGS=-arch=sm_60
    expect_errors gpu-architecture
}

run_tests
