#!/usr/bin/env bash
# A machine that lets us down gets a message that names the cause, and is left as it was.
# shellcheck source=../predict/lib.sh
. "$(dirname "$0")/../predict/lib.sh"

own_scratch() { mkdir scratch && export TMPDIR=$PWD/scratch; }
expect_nothing_left() { [[ -z $(ls -A scratch) ]] || fail "scratch files are left"; }
expect_told() { grep -qF -e "$1" "$OUT" "$ERR" || fail "it does not say: $1"; }
expect_no_answer() { [[ $STATUS == [23] ]] || fail "exit status $STATUS, not 2 or 3"; }

# on_small_disk KIB ARGUMENT...: run, with a TMPDIR of that size, and see that it ends up empty.
on_small_disk() {
    mkdir -p scratch
    unshare -rm mount -t tmpfs none scratch || skip "no private mounts"
    STATUS=0
    # shellcheck disable=SC2016 # the inner shell expands them
    TMPDIR=$PWD/scratch unshare -rm bash -c 'mount -t tmpfs -o "size=$0k" none scratch
        "$@"; status=$?; ls -A scratch >left; exit $status' "$1" "$CUDA_PROBE" "${@:2}" \
        >"$OUT" 2>"$ERR" || STATUS=$?
    cat "$OUT" "$ERR"
    [[ ! -s left ]] || fail "scratch files are left"
}

test_predict_on_a_disk_that_fills_at_any_point() {
    healthy static
    local kib
    for ((kib = 8; ; kib += kib / 2)); do
        on_small_disk "$kib" predict --all tree
        ((STATUS != 0)) || break
        expect_no_answer
        expect_told 'No space left on device'
    done
    ((kib > 8))
}

test_toolchain_on_a_full_disk_blames_no_tool() {
    needs nvcc
    local kib
    for kib in 4 48; do
        on_small_disk "$kib" toolchain
        expect_no_answer
        expect_told 'No space left on device'
    done
}

test_link_on_a_full_disk_still_names_the_cause() {
    needs gcc
    gcc -fno-builtin -xc -c - -o main.o <<<'double cos(double); int main(void) { return cos(1); }'
    on_small_disk 4 link --format=json -- gcc main.o -o app
    expect_finding cause=missing-library fix=-lm
    expect_json '.mended_command == null'
    expect_told 'No space left on device'
}

test_a_file_size_limit_leaves_nothing_behind() {
    healthy static
    own_scratch
    ulimit -Sf 4
    run predict tree
    expect_no_answer
    grep -qE 'File too large|File size limit' "$OUT" "$ERR"
    expect_nothing_left
}

test_a_report_that_cannot_be_written() {
    unpacked
    "$CUDA_PROBE" predict tree >/dev/full 2>"$ERR" || STATUS=$?
    expect_refusal 'cannot write the report: No space left on device'
    run predict --save-json=/dev/full tree
    expect_refusal 'cannot write /dev/full: No space left on device'
}

test_a_closed_pipe() {
    healthy static
    own_scratch
    exec 4> >(true)
    wait $!
    "$CUDA_PROBE" predict tree >&4 2>"$ERR" || STATUS=$?
    expect_refusal 'cannot write the report: Broken pipe'
    expect_nothing_left
}

test_toolchain_without_a_scratch_folder() {
    TMPDIR=$PWD/absent run toolchain
    expect_refusal 'set TMPDIR to a writable directory'
}

test_a_missing_compiler() {
    healthy static
    find tree -name Makefile -exec sed -i 's/^CC = .*/CC = vanished-gcc/' {} +
    own_scratch
    run predict tree
    expect_status 1
    expect_told vanished-gcc
    CC=vanished-gcc run toolchain
    ((STATUS != 0))
    expect_told vanished-gcc
    expect_nothing_left
}

test_toolchain_gives_up_a_hanging_compiler() {
    needs pgrep
    printf '#!/bin/sh\nexec sleep 600.%s\n' $$ >slowcc && chmod +x slowcc
    own_scratch
    CC=$PWD/slowcc run toolchain --timeout=1
    expect_no_answer
    expect_told 'did not finish within 1 s'
    ! pgrep -fx "sleep 600.$$" || fail "a child process is left"
    expect_nothing_left
}

test_a_file_that_is_cut_short_while_it_is_read() {
    needs gcc
    gcc -shared -fPIC "$TOP/tests/limits/cut_short.c" -o cut_short.so
    mkdir old new
    gcc -shared -fPIC -xc - -o old/libsum.so <<<'int sum(void) { return 0; }'
    local command
    for command in 'audit new' 'diff old new'; do
        cp old/libsum.so new
        # shellcheck disable=SC2086 # words
        CUT=new/libsum.so LD_PRELOAD=$PWD/cut_short.so probe $command
        expect_status 3
        expect_json '.findings == [] and (.unchecked | length == 1)
            and (.unchecked[0] | (.what | endswith("new/libsum.so")) and (.why | contains("truncated")))'
    done
}

run_tests
