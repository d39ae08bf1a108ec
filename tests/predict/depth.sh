#!/usr/bin/env bash
# --quick and --only, and what a terminal is shown on the way.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

large_tree() {
    two_units 'main: main.o half.o $(patsubst %.c,%.o,$(wildcard more/*.c))'
    local i
    mkdir tree/more
    for i in {1..45}; do echo "int more$i(void) { return $i; }" >"tree/more/$i.c"; done
}

test_quick_compiles_all_of_a_small_tree() {
    two_units 'main: main.o half.o'
    probe predict --quick tree
    expect_clean
}

test_quick_checks_all_that_the_front_end_can() {
    large_tree
    probe predict --quick tree
    expect_clean
    expect_json '.units.parsed == 47'
    echo 'int use(void) { return absent; }' >>tree/more/30.c
    probe predict --quick tree
    expect_errors compile-error
}

test_quick_is_never_clean_where_it_has_only_preprocessed() {
    large_tree
    export CFLAGS=-Werror
    probe predict --quick tree
    expect_unchecked 'only preprocessed'
    expect_json '.findings == [] and .units.compiled < 5 and .units.total == 47'
    echo '#include <absent.h>' >>tree/more/30.c
    probe predict --quick tree
    expect_errors compile-error
}

test_quick_preprocesses_cxx_and_cuda_without_their_compilers() {
    needs g++ nvcc
    local i
    makefile tree 'all: $(patsubst %,%.o,$(wildcard *.cu *.cpp))' '%.cu.o: %.cu' '\tnvcc -DWORD=\\"a\\ b\\" -c $< -o $@' \
        '%.cpp.o: %.cpp' '\t$(CXX) -c $< -o $@'
    for i in {1..5}; do
        echo '#include <vector>' | tee "tree/$i.cpp" >"tree/$i.cu"
        printf '#ifndef __CUDACC__\n#error\n#endif\n' >>"tree/$i.cu"
    done
    probe predict --quick --verbose tree
    expect_unchecked 'only preprocessed'
    ! grep 'needs the real compiler' "$ERR" || fail "a compiler was asked"
    echo '#include <nvToolsExtGone.h>' >>tree/5.cu
    probe predict --quick tree
    expect_errors compile-error
}

test_quick_takes_what_the_cache_has() {
    large_tree
    export CFLAGS=-Werror
    probe predict tree
    probe predict --quick tree
    expect_clean
}

test_only_compiles_what_is_selected_and_what_that_needs() {
    large_tree
    echo 'no C' >>tree/more/30.c
    probe predict --only=main.c tree
    expect_clean
    expect_json '.units.compiled <= 2'
    echo 'int absent(void); int use(void) { return absent(); }' >>tree/main.c
    sed -i '$d' tree/more/30.c
    probe predict --only=main.c tree
    expect_errors undefined-symbol
}

test_a_terminal_is_shown_a_cheap_error_while_a_slow_step_runs() {
    needs script
    two_units 'all: half.o slow' 'slow:' '\tsleep 600'
    echo 'no C' >>tree/half.c
    TERM=xterm script -qec "$(printf %q "$CUDA_PROBE") predict --timeout=5 --color=never tree" /dev/null >"$OUT" || true
    expect_output building
    [[ $(grep -c 'half.c will not compile' "$OUT") == 2 ]] || fail "no early line: $(cat -v "$OUT")"
}

run_tests
