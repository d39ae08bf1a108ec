#!/usr/bin/env bash
# The advice names the right file, folder or copy, and following it mends the build.
# shellcheck disable=SC2016 # make's variables
. "$(dirname "$0")/lib.sh"

test_a_header_that_is_installed_elsewhere() {
    needs mpicc
    makefile tree 'all: one.o two.o three.o'
    echo '#include <mpi.h>' | tee tree/{one,two,three}.c
    gcc -fsyntax-only tree/one.c && skip "mpi.h is in the compiler's own folders"
    expect_to_fail search-path
    expect_json '.findings | length == 1'
    make -C tree CFLAGS="$(jq -r '.findings[0].fixes[0]' "$OUT" | grep -o -e '-I/[^ ]*')"
}

test_a_header_that_is_not_installed() {
    makefile tree 'all: main.o'
    echo '#include <nvshmem.h>' >tree/main.c
    probe predict tree
    expect_status 1
    expect_finding says=NVSHMEM
}

test_one_command_of_nvcc_is_one_error() {
    needs nvcc
    makefile tree 'app: main.cu' '\tnvcc -gencode arch=compute_20,code=sm_20 main.cu -o app'
    echo 'int main() { return 0; }' >tree/main.cu
    expect_to_fail gpu-architecture
    expect_json '.findings | length == 1'
}

test_an_instantiation_goes_where_the_definition_is() {
    needs g++
    makefile tree 'app: main.o cell.o' '\tg++ $^ -o $@'
    echo 'struct Cell { template <class T> T get() { return 0; } template <class T> T get() const; };' >tree/cell.h
    printf '%s\n' '#include "cell.h"' 'template <class T> T Cell::get() const { return 1; }' \
        'template short Cell::get<short>() const;' >tree/cell.cpp
    printf '%s\n' '#include "cell.h"' 'int main() { Cell a; const Cell b{}; return a.get<char>() + b.get<int>(); }' >tree/main.cpp
    expect_to_fail signature-mismatch
    expect_json '.findings[0].fixes[0] | contains("cell.cpp")'
}

test_which_of_two_copies_the_linker_has_taken() {
    makefile tree 'CFLAGS = -fPIC' "FOUND = $PWD/plain" 'app: main.o libmiddle.so' '\tgcc $^ -Wl,-rpath-link,$(FOUND) -o $@' \
        'libmiddle.so: middle.o' '\tgcc -shared $^ $(BASE) -o $@'
    mkdir plain versioned
    echo 'int base(void) { return 0; }' >base.c
    echo 'BASE_1 { global: *; };' >base.map
    gcc -shared -fPIC base.c -Wl,-soname,libbase.so.1 -o plain/libbase.so.1
    gcc -shared -fPIC base.c -Wl,-soname,libbase.so.1,--version-script=base.map -o versioned/libbase.so.1
    echo 'int base(void); int middle(void) { return base(); }' >tree/middle.c
    echo 'int middle(void); int main(void) { return middle(); }' >tree/main.c
    ln -s libbase.so.1 versioned/libbase.so
    probe predict tree -- BASE="$PWD/versioned/libbase.so.1"
    expect_errors version-mismatch
    expect_finding says=/plain/libbase.so.1 says=-rpath-link 'fix=that libmiddle.so was linked with'
    export BASE="-L$PWD/versioned -lbase"
    expect_to_fail version-mismatch
    expect_finding says=/plain/libbase.so.1 fix=/versioned
    make -C tree FOUND="$PWD/versioned"
}

test_an_object_for_gccs_lto_under_lld() {
    needs ld.lld
    two_units 'app: main.o half.o' '\tgcc -fuse-ld=lld $^ -o $@' 'half.o: CFLAGS = -flto'
    predict_untouched tree
    expect_status 1
    expect_finding symbol=half fix=lto
    make_fails
}

run_tests
