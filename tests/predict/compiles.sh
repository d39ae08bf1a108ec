#!/usr/bin/env bash
# predict on units that will not compile. --quick must pick those out of a large tree.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# many_units LINES...: a Makefile with 60 units that use CUDA, of which unit23.c has LINES.
many_units() {
    needs gcc make nvcc
    local i
    mkdir tree
    for i in {1..60}; do
        printf '#include <cuda_runtime_api.h>\nint wait%d(void) { return cudaDeviceSynchronize(); }\n' "$i" >"tree/unit$i.c"
    done
    printf '%s\n' "$@" >tree/unit23.c
    echo 'int main(void) { return 0; }' >tree/main.c
    printf 'CPPFLAGS = -I$(CUDA)/include\napp: $(patsubst %%.c,%%.o,$(wildcard *.c))\n\t$(CC) $^ -L$(CUDA)/lib64 -lcudart -L$(CUDA)/lib64/stubs -lcuda -o $@\n' >tree/Makefile
}

needs_cuda_13() {
    needs nvcc
    (($(nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p') >= 13)) || skip "CUDA is older than 13"
}

make_fails_on() {
    if make -C tree unit23.o >truth.log 2>&1; then fail "it compiles"; fi
    grep -e "$1" truth.log
}

test_a_removed_field_is_found_without_compiling_everything() {
    needs_cuda_13
    many_units '#include <cuda_runtime_api.h>' 'int rate(struct cudaDeviceProp *p) { return p->clockRate; }'
    probe predict --quick tree
    expect_errors removed-api
    expect_finding file=unit23.c line=2 certainty=proved fix=cudaDevAttrClockRate
    expect_json '.units.compiled < 10'
    make_fails_on clockRate
}

test_a_changed_call_is_placed_in_the_source_and_not_in_the_header() {
    needs_cuda_13
    many_units '#include <cuda.h>' '' 'int start(CUcontext *c) { return cuCtxCreate(c, 0, 0); }'
    probe predict --quick tree
    expect_errors removed-api
    expect_finding file=unit23.c line=3 symbol=cuCtxCreate
    make_fails_on cuCtxCreate
}

test_code_for_another_release_is_no_fault() {
    many_units '#include <cuda_runtime_api.h>' '#if CUDART_VERSION < 10000' \
        'int kind(struct cudaPointerAttributes *a) { return a->memoryType; }' '#endif'
    probe predict tree
    expect_clean
    make -C tree unit23.o
}

test_an_error_in_a_shared_header_is_reported_once() {
    needs gcc make
    mkdir tree
    printf '\nstruct broken { unknown_type field; };\n' >tree/shared.h
    echo '#include "shared.h"' | tee tree/a.c >tree/b.c
    echo 'int main(void) { return 0; }' >>tree/a.c
    printf 'app: a.o b.o\n\t$(CC) $^ -o $@\n' >tree/Makefile
    probe predict tree
    expect_errors compile-error
    expect_json '[.findings[] | [.file, .line]] == [["shared.h", 2]]'
    expect_finding says=unknown_type
}

test_an_error_in_fortran() {
    needs gfortran make
    mkdir tree
    printf 'program p\nimplicit none\nx = 1\nend\n' >tree/p.f90
    printf 'app: p.o\n\tgfortran p.o -o app\np.o: p.f90\n\tgfortran -c p.f90\n' >tree/Makefile
    probe predict tree
    expect_errors compile-error
    expect_finding file=p.f90 line=3 says=IMPLICIT
    printf 'use absent\nend\n' >tree/p.f90
    probe predict tree
    expect_finding file=p.f90 line=1 says=absent.mod
}

test_a_script_in_front_of_nvcc_is_seen_through() {
    needs nvcc make
    mkdir tree
    echo 'int main() { return 0; }' >tree/a.cu
    printf '#!/bin/sh\nshift 2\n"$@"\n' >tree/lt.sh
    chmod +x tree/lt.sh
    printf 'app: a.o\n\tnvcc a.o -o app\na.o: a.cu\n\t./lt.sh --verbose a.o nvcc -arch=sm_20 -c a.cu\n' >tree/Makefile
    probe predict tree
    expect_errors gpu-architecture
}

test_a_toolkit_header_off_the_include_path_is_an_error() {
    needs gcc make
    mkdir tree
    printf '#include <cuda_runtime_api.h>\nint main(void) { return 0; }\n' >tree/a.c
    printf 'CPPFLAGS = -nostdinc\napp: a.o\n\t$(CC) $^ -o $@\n' >tree/Makefile
    CPATH='' probe predict tree
    expect_errors compile-error
}

test_the_text_alone_shows_it_before_configure() {
    needs_cuda_13
    mkdir tree
    printf 'AC_INIT([t], [1])\nAM_INIT_AUTOMAKE\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n' >tree/configure.ac
    printf 'bin_PROGRAMS = app\napp_SOURCES = app.c\n' >tree/Makefile.am
    printf '#include CUDA_PATH\nint main(void) { CUcontext c; return cuCtxCreate(&c, 0, 0); }\n' >tree/app.c
    probe predict tree -- --with-cuda="$CUDA"
    expect_errors removed-api
    expect_finding file=app.c line=2 certainty=likely
    expect_json '.configure_flags == []'
    printf '#include <cudaTypedefs.h>\nPFN_cuInit old;\nPFN_cuInit_v2000 new;\n' >tree/app.c
    probe predict tree -- --with-cuda="$CUDA"
    expect_json '[.findings[].symbols[]] == ["PFN_cuInit"]'
}

run_tests
