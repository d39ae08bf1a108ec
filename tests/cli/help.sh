#!/usr/bin/env bash
# --help, --version, and the answers to a slip of the fingers.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# One of the 24 lines is the prompt's.
expect_one_screen() {
    expect_status 0
    expect_output "usage: cuda-probe"
    (($(wc -l <"$OUT") < 24)) || fail "more than 23 lines"
    (($(wc -L <"$OUT") <= 80)) || fail "wider than 80 columns: $(awk 'length > 80' "$OUT")"
}

test_help_fits_one_screen() {
    local command
    run --help
    expect_one_screen
    for command in $(commands); do
        run "$command" --help
        expect_one_screen
        "$CUDA_PROBE" help "$command" | cmp - "$OUT"
    done
}

test_version_tells_whether_there_is_a_gpu_back_end() {
    run --version
    expect_status 0
    grep -Eq '^GPU back end: (sm_[0-9]+ .*compute_[0-9]+|none \(built without nvcc\))$' "$OUT"
}

test_version_tells_whether_it_reads_packages() {
    run --version
    grep -Eq '^Packages: (read with|not read \(built without) libarchive' "$OUT"
}

test_a_mistyped_command_gets_a_suggestion() {
    local command typed
    for command in $(commands); do
        for typed in "${command:1}" "${command}s" "${command:1:1}${command:0:1}${command:2}"; do
            run "$typed"
            expect_refusal "did you mean $command?"
        done
    done
}

test_a_mistyped_option_gets_a_suggestion() {
    local command option
    for command in $(commands); do
        for option in $(options "$command" | cut -d= -f1); do
            run "$command" "--${option:3:1}${option:2:1}${option:4}"
            expect_refusal "did you mean $option?"
        done
    done
    run --verison
    expect_refusal "did you mean --version?"
}

test_a_mistyped_value_gets_a_suggestion() {
    run explain --format=jsno
    expect_refusal "did you mean json?"
    run toolchain --require=mpi,nvc
    expect_refusal "did you mean nvcc?"
}

test_a_word_like_no_other_gets_none() {
    run frobnicate
    expect_refusal "unknown command frobnicate; see --help"
    ! grep "did you mean" "$ERR" || fail "a wild guess"
}

run_tests
