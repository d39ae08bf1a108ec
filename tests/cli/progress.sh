#!/usr/bin/env bash
# The progress line.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# on_terminal ARGUMENT...: leaves in $OUT all that a terminal was sent.
on_terminal() {
    needs script
    TERM=xterm script -qc "$(printf '%q ' "$CUDA_PROBE" "$@")" /dev/null >"$OUT" || true
}

test_a_long_step_is_shown_on_a_terminal_and_erased() {
    printf '#!/bin/sh\nexec sleep 60\n' >slow-cc
    chmod +x slow-cc
    CC=$PWD/slow-cc on_terminal toolchain --timeout=3 --with-cuda=no --color=never
    grep -qP '\rbuilding test programs[^\r]*\r\e\[K' "$OUT" || fail "no progress line: $(cat -v "$OUT")"
}

run_tests
