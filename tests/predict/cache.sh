#!/usr/bin/env bash
# The cache of compiled units: what it answers, and what it must not.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# half.c takes the name of its function from a header, which the second include folder has. With
# -Werror, the front end leaves both units to the compiler.
tree_with_header() {
    two_units 'CPPFLAGS = -Ifirst -Isecond -Werror' 'main: main.o half.o'
    mkdir tree/first tree/second
    echo '#define NAME half' >tree/second/name.h
    printf '#include <name.h>\nint NAME(int x) { return x; }\n' >tree/half.c
}

# expect_units COMPILED CACHED [ARGUMENT...]
expect_units() {
    probe predict "${@:3}" tree
    expect_clean
    expect_json ".units | .compiled == $1 and .cached == $2"
}

entries() { find "$XDG_CACHE_HOME" -type f; }

test_only_what_was_edited_is_compiled_again() {
    tree_with_header
    expect_units 2 0
    touch tree/*.c
    expect_units 0 2
    echo 'int more;' >>tree/main.c
    expect_units 1 1
}

test_a_header_that_changes_under_the_same_size_and_time() {
    tree_with_header
    expect_units 2 0
    cp -p tree/second/name.h old
    echo '#define NAME halb' >tree/second/name.h
    touch -r old tree/second/name.h
    expect_to_fail undefined-symbol
}

test_a_new_header_that_hides_the_old_one() {
    tree_with_header
    expect_units 2 0
    echo '#define NAME other' >tree/first/name.h
    expect_to_fail undefined-symbol
}

test_other_flags_and_another_environment_are_misses() {
    tree_with_header
    expect_units 2 0
    CFLAGS=-DMORE expect_units 2 0
    CPATH=$PWD expect_units 2 0
    SOURCE_DATE_EPOCH=1 expect_units 2 0
    UNRELATED=1 expect_units 0 2
}

test_a_compiler_that_is_replaced() {
    tree_with_header
    printf '#!/bin/sh\nexec gcc "$@"\n' >own-gcc
    chmod +x own-gcc
    export CC=$PWD/own-gcc
    expect_units 2 0
    printf '#!/bin/sh\nexec gcc -Dint=broken "$@"\n' >own-gcc
    expect_to_fail compile-error
}

test_a_damaged_entry_is_a_miss() {
    local damage entry
    tree_with_header
    expect_units 2 0
    for damage in 'truncate -s 0' 'truncate -s -9' 'shred -x -n 1' 'sed -i s/a/b/g'; do
        for entry in $(entries); do $damage "$entry"; done
        expect_units 2 0
    done
    mapfile -t entry < <(entries)
    cp "${entry[0]}" "${entry[1]}"
    expect_units 1 1
}

test_concurrent_runs_share_it() {
    local run runs=()
    tree_with_header
    for run in 1 2 3 4; do
        "$CUDA_PROBE" predict tree >"$run.out" &
        runs+=($!)
    done
    for run in "${runs[@]}"; do wait "$run"; done
    expect_units 0 2
    [[ $(entries | wc -l) == 2 ]]
}

test_it_stays_within_its_limit() {
    local i
    makefile tree 'all: 1.o 2.o 3.o 4.o'
    for i in 1 2 3 4; do
        head -c 400K /dev/urandom >"tree/$i.bin"
        echo "__asm__(\".incbin \\\"$i.bin\\\"\");" >"tree/$i.c"
    done
    expect_units 4 0 --cache-size=1
    [[ $(entries | wc -l) == 2 ]]
}

test_it_can_be_done_without() {
    tree_with_header
    expect_units 2 0 --no-cache
    [[ ! -e $XDG_CACHE_HOME ]]
    touch "$XDG_CACHE_HOME"
    expect_units 2 0
}

test_a_recipe_cannot_write_to_it() {
    two_units 'CFLAGS = -Werror' 'main: main.o half.o' '\trm -rf "$$XDG_CACHE_HOME" && $(CC) $^ -o $@'
    expect_units 2 0
    expect_units 0 2
}

run_tests
