#!/usr/bin/env bash
# predict against the real build, on generated projects with random edits. For more: SEEDS=50.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# trials SYSTEM FIRST-SEED
trials() {
    needs python3 gcc make nm
    local seed
    for ((seed = $2; seed < $2 + ${SEEDS:-1}; seed++)); do
        python3 "$TOP/tests/trial/generate.py" "$1" "$seed" "$seed"
        CUDA_PROBE=$CUDA_PROBE python3 "$TOP/tests/trial/trial.py" --seed "$seed" "$seed" >"$OUT" ||
            fail "seed $seed: $(<"$OUT")"
        expect_output ': builds'
        expect_output ': fails'
    done
}

test_a_makefile() { trials make 1; }

test_a_makefile_in_a_container() {
    on_old_kernel mounts
    trials make 1001
}

test_automake_on_an_old_cluster() {
    needs autoreconf libtoolize
    on_old_kernel cluster
    trials automake 1
}

test_cmake_in_a_container() {
    needs cmake
    on_old_kernel mounts
    trials cmake 1
}

test_meson_on_an_old_cluster() {
    needs meson ninja
    on_old_kernel cluster
    trials meson 1
}

run_tests
