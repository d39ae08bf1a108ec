#!/usr/bin/env bash
# The readers of versions and dependencies against the real tools. For more inputs: SEEDS=20000.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# agrees_with TOOL PYTHON
agrees_with() {
    local driver answer
    driver=$(dirname "$CUDA_PROBE")/tests/package/driver
    [[ -x $driver ]] || skip "no test driver"
    "$2" "$TOP/tests/package/differential.py" "$driver" "$1" "${SEEDS:-500}" >"$OUT" || fail "$(<"$OUT")"
    for answer in "order "{-1,0,1} "read "{0,1}; do expect_output "$answer"; done
}

# The system's own Python is the one that has the system's modules.
needs_module() { /usr/bin/python3 -c "import $1" || skip "no Python module $1"; }

test_python() {
    needs_module packaging
    agrees_with packaging /usr/bin/python3
}

test_conda() {
    local python=${CONDA_PYTHON_EXE:-}
    [[ -x $python ]] || skip "CONDA_PYTHON_EXE does not name conda's Python"
    agrees_with conda "$python"
}

test_debian() {
    needs dpkg python3
    perl -MDpkg::Deps -e 1 || skip "no Perl module Dpkg::Deps"
    agrees_with dpkg python3
}

test_rpm() {
    needs_module rpm
    agrees_with rpm /usr/bin/python3
}

run_tests
