#!/usr/bin/env bash
# What the front end calls clean, the compiler accepts, with the same tokens and symbols.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# table NAME COMPILER
table() {
    needs_driver
    needs "$2"
    "$HERE/snippets.py" "$HERE/$1.txt" "$2"
}

# own_sources COMPILER
own_sources() {
    needs "$1"
    database "$1 -std=c11 -O1 -D_GNU_SOURCE -I$TOP/src" "$TOP"/src/{source,source/preprocessor,command}/*.c
}

test_valid_units_with_gcc() {
    table accepted gcc
    expect_agreement --least-clean 100
}

test_valid_units_with_clang() {
    table accepted clang
    expect_agreement --least-clean 100
}

test_faulty_units_with_gcc() {
    table refused gcc
    expect_agreement
}

test_faulty_units_with_clang() {
    table refused clang
    expect_agreement
}

test_c23() {
    local compiler=${C23_COMPILER:-gcc}
    [[ $("$compiler" -std=gnu23 -E -P - <<<__STDC_VERSION__) == 202311L ]] || skip "no compiler of C23 in C23_COMPILER"
    table accepted-c23 "$compiler"
    expect_agreement --least-clean 100
    table refused-c23 "$compiler"
    expect_agreement
}

test_each_faulty_unit_is_refused_by_a_compiler() {
    table refused gcc
    needs clang
    local words
    jq -r '.[].arguments[1:] | join(" ")' compile_commands.json | while read -ra words; do
        if { gcc "${words[@]}" && clang "${words[@]}"; } 2>messages; then fail "both accept ${words[*]}"; fi
    done
}

test_a_keyword_as_a_weak_name() {
    printf '%s\n' 'void f(void) {}' '#pragma weak int = f' >weak.c
    database 'gcc -O2' weak.c
    expect_agreement
}

test_a_weak_inline_function_which_only_clang_defines() {
    needs clang
    printf '%s\n' '#include <pthread.h>' '#pragma weak pthread_equal' 'void *f(void) { return pthread_equal; }' >weak.c
    database 'clang -O2' weak.c
    expect_agreement
}

test_our_own_sources_with_gcc() {
    own_sources gcc
    expect_agreement --least-clean 100
}

test_our_own_sources_with_clang() {
    own_sources clang
    expect_agreement --least-clean 100
}

test_our_own_sources_with_one_token_changed() {
    own_sources gcc
    "$HERE/mutation.py" "$DRIVER" . --count 100
}

run_tests
