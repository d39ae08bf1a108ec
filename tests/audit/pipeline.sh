#!/usr/bin/env bash
# What a pipeline relies on: allow lists, a stable report, and sense on bad input.
# shellcheck source=tests/audit/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

build_broken() {
    library libgone.so.1 gone ""
    library p/lib/libhole.so.1 "" "vendor_a vendor_b"
    program p/bin/app "" gone libgone.so.1
}
broken_tree() { cp -r "$(shared broken build_broken)/p" .; }

test_allow_takes_symbols_libraries_and_files() {
    broken_tree
    probe audit --allow 'vendor_*' --allow 'libgone.so.*' p
    expect_clean
    expect_json '.coverage | contains("accepted 3 names")'
    probe audit --allow 'bin/*' --allow libhole.so.1 p
    expect_clean
    probe audit --allow vendor_a --allow app p
    expect_json '[.findings[].symbols[]] == ["vendor_b"]'
}

test_an_allow_file_may_come_from_windows() {
    broken_tree
    printf '\xef\xbb\xbfvendor_*\r\n\r\n# caf\xe9\r\n  libgone.so.1  # from elsewhere\r\n' >allow
    probe audit --allow-file allow p
    expect_clean
}

test_the_report_does_not_depend_on_the_threads() {
    broken_tree
    probe audit --jobs 1 p
    expect_errors library-not-found undefined-symbol
    cp "$OUT" first
    probe audit --jobs 8 p
    cmp first "$OUT"
}

test_a_damaged_file_is_unchecked_and_the_rest_is_audited() {
    library p/lib/libwhole.so.1 whole ""
    program p/bin/app "" whole p/lib/libwhole.so.1 "$RUNPATH$LIB"
    truncate -s 2000 p/lib/libwhole.so.1
    : >p/lib/libempty.so.1
    probe audit p
    expect_status 3
    expect_json '[.unchecked[].what] == ["p/lib/libempty.so.1", "p/lib/libwhole.so.1"]'
    broken_tree
    probe audit p
    expect_status 1
}

test_what_cannot_be_opened_is_unchecked() {
    ((EUID != 0)) || skip "root can read anything"
    library p/lib/libx.so.1 x ""
    mkdir p/closed && chmod 0 p/closed p/lib/libx.so.1
    probe audit p
    expect_status 3
    expect_json '.unchecked | length == 2'
}

test_loops_and_fifos_do_not_hang_it() {
    broken_tree
    mkfifo p/lib/libpipe.so
    ln -s libgone.so.1 p/lib/libgone.so.1
    ln -s .. p/lib/up
    probe audit --library-path p/lib p
    expect_errors library-not-found undefined-symbol
    expect_finding "says=dangling symlink"
}

test_odd_names_stay_text() {
    library $'p/lib/lib\e[2J\xff $(touch run).so.1' "" gone
    probe audit p
    expect_finding symbol=gone 'says=\xff'
    run audit p
    expect_output '\x1b[2J'
    ! grep -q $'\e' "$OUT" || fail "an escape reached the terminal"
}

test_a_tree_without_binaries_says_so() {
    mkdir p
    run audit p
    expect_status 0
    expect_output "Found no program"
}

test_verbose_shows_every_search() {
    broken_tree
    run audit --verbose p
    expect_stderr "p/bin/app needs libgone.so.1: not found"
}

test_verbose_shows_a_repeated_search_once() {
    broken_tree
    cp p/bin/app p/bin/twin
    run audit --verbose p
    [[ $(grep -c 'needs libgone.so.1' "$ERR") == 1 ]] || fail "the search is not shown once"
    expect_stderr 'repeats of the steps above'
}

test_wrong_input_is_refused() {
    echo text >notes
    run audit absent && expect_refusal "absent: No such file"
    run audit notes && expect_refusal "notes: is not a program"
    run audit --gpu-arch hopper . && expect_refusal "not 'hopper'"
    run audit --sysroot notes . && expect_refusal "is not a directory"
    run audit --allow-file absent . && expect_refusal "absent: No such file"
    run audit --host-program notes . && expect_refusal "--host-program notes"
}

run_tests
