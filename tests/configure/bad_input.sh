#!/usr/bin/env bash
# Configure steps that cannot be run to their end, and trees that have none.
# shellcheck disable=SC2016,SC2119 # the dollars are for configure; the helpers need no arguments
# shellcheck source=tests/configure/lib.sh
. "$(dirname "$0")/lib.sh"

expect_unchecked() {
    expect_status 3
    expect_json --arg text "$1" '.mended_command == null and any(.unchecked[].why; contains($text))'
}

test_one_that_hangs() {
    script_tree 'echo "checking the licence server"' 'sleep 600'
    probe predict --configure --timeout 1 tree
    expect_unchecked 'it was running sleep; its last line was: checking the licence server'
}

test_one_that_asks() {
    script_tree 'printf "Use the GPU? [y/n] "' 'read -r answer || exit'
    try_line
    expect_unchecked 'asks a question'
    script_tree 'printf "Use the GPU? [y/n] "' 'read -r answer </dev/tty || exit'
    try_line
    expect_unchecked 'asks a question'
}

test_one_that_asks_without_end() {
    script_tree 'until read -r answer; do printf "%2000s\nWhich GPU? " ""; done'
    try_line
    expect_unchecked 'Which GPU?'
}

test_one_that_needs_the_network() {
    script_tree 'echo "curl: (6) Could not resolve host: example.invalid" >&2' 'echo "ERROR: no sources"' 'exit 1'
    try_line
    expect_errors step-failed
    expect_finding 'says=needs the network'
}

test_an_argument_that_is_refused() {
    autoconf_tree
    configure_tree
    try_line --no-such-option
    expect_errors step-failed
    expect_finding says=--no-such-option
}

test_a_silent_failure() {
    script_tree 'exit 7'
    try_line
    expect_finding cause=step-failed 'says=status 7'
}

test_no_step_to_run() {
    mkdir empty checkout
    touch checkout/configure.ac checkout/autogen.sh
    run predict --configure empty && expect_refusal 'no configure script'
    run predict --configure checkout && expect_refusal ./autogen.sh
    run predict --configure absent && expect_refusal 'No such file'
    script_tree 'exit 0'
    run predict --configure tree && expect_refusal Makefile
}

test_nothing_is_run_without_a_private_view() {
    script_tree "touch $PWD/ran"
    on_old_kernel ptrace
    export ASAN_OPTIONS=detect_leaks=0 # LeakSanitizer needs ptrace too
    try_line
    expect_unchecked 'private view'
    [[ ! -e ran ]]
}

run_tests
