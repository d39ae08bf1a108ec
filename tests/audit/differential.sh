#!/usr/bin/env bash
# audit against the real loader, over random trees. For more of them: SEEDS=2000 JOBS=4.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_the_model_agrees_with_the_loader() {
    local outcome
    needs gcc python3
    [[ $(uname -m) == x86_64 ]] || skip "the trees are made for x86-64"
    ld.so --list-diagnostics >/dev/null || skip "no loader of glibc 2.35 or later"
    python3 "$TOP/tests/audit/differential.py" "$CUDA_PROBE" "${SEEDS:-100}" 1 "${JOBS:-1}" >"$OUT" ||
        fail "$(<"$OUT")"
    for outcome in "program: "{loads,library,symbol,"grown variable"} "plugin: "{loads,symbol}; do
        expect_output "$outcome"
    done
}

run_tests
