# shellcheck shell=bash
# The harness of the shell tests. A test file sources this, defines test_* functions, and ends with
# run_tests. Each function runs under `set -e` in an empty folder of its own.
#
# To run some by hand: CUDA_PROBE=build/cuda-probe bash tests/audit/loader.sh [PATTERN]
# PATTERN is a grep pattern for the names of the functions, in which a space matches an underscore.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CUDA_PROBE=$(command -v "${CUDA_PROBE:-cuda-probe}") || {
    echo "Bail out! Set CUDA_PROBE to the program to test, such as build/cuda-probe."
    exit 1
}
CUDA_PROBE=$(realpath -s "$CUDA_PROBE")
CUDA=$(nvcc=$(command -v nvcc) && dirname "$(dirname "$(realpath "$nvcc")")")
export TOP CUDA LC_ALL=C
# The first two hide missing -L flags and run paths; the others carry our own make into a test's.
unset LIBRARY_PATH LD_LIBRARY_PATH MAKEFLAGS MFLAGS MAKELEVEL
export -n CUDA_PROBE
readonly SKIPPED=77 PATTERN=${1:-}

fail() {
    echo "failed: $*" >&2
    exit 1
}

skip() {
    echo "$*" >"$WORK.skip"
    exit "$SKIPPED"
}

# needs PROGRAM...: skips the test without them. CI looks for the words "CUDA toolkit".
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null && continue
        [[ $program == nvcc ]] && skip "no CUDA toolkit"
        skip "no $program"
    done
}

# run ARGUMENT...: runs cuda-probe. Leaves its output in the files $OUT and $ERR, and sets $STATUS.
run() {
    STATUS=0
    "$CUDA_PROBE" "$@" >"$OUT" 2>"$ERR" || STATUS=$?
    printf '$ cuda-probe %s\n' "$*"
    cat "$OUT" "$ERR"
}

# probe COMMAND ARGUMENT...: the same, for the JSON report that the expect_* functions read.
probe() {
    needs jq
    run "$1" --format=json "${@:2}"
    # Whoever names a folder in KEEP_REPORTS gets a copy of each, to hold against the schema.
    [[ -z ${KEEP_REPORTS:-} || ! -s $OUT ]] || cp "$OUT" "$(mktemp "$KEEP_REPORTS/XXXXXXXX.json")"
}

expect_status() { [[ $STATUS == "$1" ]] || fail "exit status $STATUS, not $1"; }
expect_output() { grep -qF -e "$1" "$OUT" || fail "the output lacks: $1"; }
expect_stderr() { grep -qF -e "$1" "$ERR" || fail "standard error lacks: $1"; }

# With no input at all, jq 1.6 succeeds whatever the filter.
expect_report() { [[ -s $OUT ]] || fail "there is no report"; }

# expect_json [JQ-OPTION...] FILTER
expect_json() {
    expect_report
    jq -e "$@" "$OUT" >/dev/null || fail "the report does not satisfy: ${*: -1}"
}

# expect_refusal TEXT: exit status 2, with TEXT in the message.
expect_refusal() {
    expect_status 2
    expect_stderr "$1"
}

expect_clean() {
    expect_status 0
    expect_json 'all(.findings[]; .severity == "note") and .configure_flags == []'
}

# expect_errors CAUSE...: exit status 1, with errors of these causes and no others, each with a fix.
expect_errors() {
    expect_status 1
    # shellcheck disable=SC2016 # jq's variables
    expect_json --arg causes "$*" '[.findings[] | select(.severity == "error")]
        | ([.[].cause] | unique) == ($causes / " " | unique) and all(.fixes != [])'
}

# expect_finding FIELD=VALUE...: one finding has them all. Besides its own fields, there are
# symbol=NAME, file=END-OF-PATH, fix=PART-OF-A-FIX and says=PART-OF-ANY-TEXT.
expect_finding() {
    expect_report
    # shellcheck disable=SC2016 # jq's variables
    jq -e 'any(.findings[]; . as $finding | all($ARGS.positional[];
        capture("(?<key>[a-z_]+)=(?<value>.*)"; "p") as {$key, $value} | $finding |
        if $key == "symbol" then any(.symbols[]; . == $value)
        elif $key == "file" then "/\(.file)" | endswith("/\($value)") or . == "/\($value)"
        elif $key == "fix" then any(.fixes[]; contains($value))
        elif $key == "says" then any(.. | strings; contains($value))
        else "\(.[$key])" == $value end))' "$OUT" --args "$@" >/dev/null || fail "no finding with: $*"
}

# expect_flags [FLAG...]: exactly these configure flags are advised.
expect_flags() {
    # shellcheck disable=SC2016 # jq's variables
    expect_json --arg flags "$*" '.configure_flags | join(" ") == $flags'
}

# shared NAME FUNCTION: the path of a folder that FUNCTION fills once for all tests of this file.
shared() {
    local dir=$SCRATCH/shared-$1
    if [[ ! -e $dir.done ]]; then
        mkdir -p "$dir"
        (
            set -e
            cd "$dir"
            "$2"
            touch "$dir.done"
        ) >&2
    fi
    [[ -e $dir.done ]] && echo "$dir"
}

# on_old_kernel KIND: from here on, cuda-probe is refused what tests/limits/old_kernel.c says.
on_old_kernel() {
    needs gcc
    local dir
    dir=$(shared old-kernel build_old_kernel)
    "$dir/old_kernel" "$1" true || skip "no seccomp"
    printf '#!/usr/bin/env bash\nexec %q %q %q "$@"\n' "$dir/old_kernel" "$1" "$CUDA_PROBE" >"$WORK.$1"
    chmod +x "$WORK.$1"
    CUDA_PROBE=$WORK.$1
}

build_old_kernel() { gcc "$TOP/tests/limits/old_kernel.c" -o old_kernel; }

run_tests() {
    local name title number=0 failures=0
    SCRATCH=$(realpath "$(mktemp -d)")
    trap 'chmod -R u+rwX "$SCRATCH"; rm -rf "$SCRATCH"' EXIT
    for name in $(compgen -A function test_ | grep -e "${PATTERN// /_}"); do
        WORK=$SCRATCH/$name OUT=$SCRATCH/$name.out ERR=$SCRATCH/$name.err
        title="$((++number)) - $(tr _ ' ' <<<"${name#test_}")"
        mkdir "$WORK"
        export XDG_CACHE_HOME=$WORK.cache
        (
            set -eE
            trap 'echo "failed: $BASH_COMMAND" >&2' ERR
            cd "$WORK"
            "$name"
        ) >"$WORK.log" 2>&1 </dev/null
        case $? in
        0) echo "ok $title" ;;
        "$SKIPPED") echo "ok $title # SKIP $(<"$WORK.skip")" ;;
        *)
            echo "not ok $title"
            tail -n 80 "$WORK.log" | sed 's/^/# /'
            failures=$((failures + 1))
            ;;
        esac
    done
    ((number)) || fail "no test matches $PATTERN"
    echo "1..$number"
    ((failures == 0))
}
