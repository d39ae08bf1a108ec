#!/usr/bin/env bash
# predict against the real linkers, over random projects. For more of them: SEEDS=2000 JOBS=4.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_predict_agrees_with_the_linkers() {
    local outcome
    needs gcc make python3
    python3 "$TOP/tests/linker/differential.py" "$CUDA_PROBE" "${SEEDS:-100}" 1 "${JOBS:-1}" >"$OUT" ||
        fail "$(<"$OUT")"
    for outcome in "make "{succeeds,fails}; do
        expect_output "$outcome"
    done
}

run_tests
