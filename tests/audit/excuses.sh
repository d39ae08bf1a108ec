#!/usr/bin/env bash
# A library that --allow or a baseline excuses hides only the symbols that it may have.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

# Its program needs a library of the site's, and a function that its own library has lost.
masked_fault() {
    library other/libvendor.so.1 vendor_start ""
    library p/lib/libgrid.so.1 "grid_open grid_tune" ""
    program p/bin/app "" "vendor_start grid_open grid_tune" p/lib/libgrid.so.1 other/libvendor.so.1 "$RUNPATH$LIB"
    cp -a p whole
    library p/lib/libgrid.so.1 grid_open ""
}

test_an_allowed_library_excuses_only_the_symbols_that_it_may_have() {
    masked_fault
    probe audit --allow 'libvendor.so.*' whole && expect_clean
    probe audit --allow 'libvendor.so.*' p
    expect_status 1
    expect_json '[.findings[] | select(.severity == "error") | .symbols[]] == ["grid_tune"]'
}

test_an_allowed_library_of_cuda_does_not_hide_the_names_of_others() {
    library other/libcudart.so.12 cudaDeviceReset ""
    library p/lib/libgrid.so.1 "" "cudaDeviceReset MPI_Init curl_easy_init" other/libcudart.so.12
    program p/bin/app "" "" p/lib/libgrid.so.1 "$RUNPATH$LIB"
    probe audit --allow 'libcudart.so.*' p
    expect_json '[.findings[] | select(.severity == "error") | .symbols[]] | sort == ["MPI_Init", "curl_easy_init"]'
}

test_a_library_in_the_baseline_does_not_hide_a_new_symbol() {
    masked_fault
    run audit --save-json=before.json whole
    probe audit --baseline before.json whole && expect_clean
    probe audit --baseline before.json p
    expect_finding severity=error symbol=grid_tune
    run audit --save-json=after.json p
    probe audit --baseline after.json p && expect_clean
}

run_tests
