#!/usr/bin/env bash
# How fast explain reads a log, and in how much memory. usage: bench/explain.sh [MEGABYTES]
# shellcheck disable=SC2016 # the backquotes are the linker's
. "$(dirname "$0")/lib.sh"

readonly BYTES=$((${1:-200} * 1000000))
readonly FAILURE='../../.libs/libmpi.so: undefined reference to `mca_pml_gpu_send'\'

build_lines() {
    local n
    for ((n = 0; n < 200; n++)); do
        echo "libtool: compile:  gcc -DHAVE_CONFIG_H -I. -I../../opal/include -I/usr/local/cuda/include" \
            "-O3 -Wall -pthread -MT unit$n.lo -MD -MP -MF .deps/unit$n.Tpo -c unit$n.c -fPIC -o .libs/unit$n.o"
        echo "unit$n.c:$n:9: warning: unused variable ‘rank’ [-Wunused-variable]"
        echo "make[2]: Leaving directory '/build/ompi/mca/part$n'"
    done
}

in_ci() { build_lines | sed 's/warning:/\x1b[1;35m&\x1b[0m/; s/^/2026-03-01T10:15:02.1234567Z /'; }
messages() { seq -f '/usr/bin/ld: solver.cpp:(.text+0x1c): undefined reference to `step_%g'\' 500; }
one_line() { tr '\n' '\v' | sed 's/\v/ >/g'; }
build_on_one_line() { build_lines | one_line; }
messages_on_one_line() { messages | one_line; }

# try LABEL FUNCTION: a log that repeats what FUNCTION prints, and ends in a failure.
try() {
    local log=$SCRATCH/log
    "$2" >"$log"
    while (($(stat -c %s "$log") < BYTES)); do
        cat "$log" "$log" | head -c "$BYTES" >"$log.new"
        mv "$log.new" "$log"
    done
    printf ' >%s' "$FAILURE" >>"$log"
    measure 3 "$CUDA_PROBE" explain "$log"
    grep -q no-build=pml-gpu "$SCRATCH/output" || row "$1" "missed the failure at the end"
    row "$1" "$(ratio $((BYTES / 1000000)) "$CPU") MB per CPU second, peak $PEAK_MB MB"
    measure 3 grep -ciE 'undefined reference|cannot find|not found|error:' "$log"
    row "  grep for four messages" "$(ratio $((BYTES / 1000000)) "$CPU") MB per CPU second"
}

try "a verbose build" build_lines
try "the same, with time stamps and colour" in_ci
try "the same, on one line" build_on_one_line
try "nothing but messages" messages
try "nothing but messages, on one line" messages_on_one_line

# plugin_failures COUNT: a job in which that many of Open MPI's plugins fail, in three ways.
plugin_failures() {
    awk -v count="$1" 'BEGIN {
        for (n = 0; n < count; n++) {
            printf "[node:7] mca_base_component_repository_open: unable to open mca_btl_p%d: ", n
            if (n % 3 == 0) printf "libp%d.so.1: cannot open shared object file (ignored)\n", n
            if (n % 3 == 1) printf "/x/mca_btl_p%d.so: undefined symbol: f%d (ignored)\n", n, n
            if (n % 3 == 2) printf "perhaps a missing symbol (ignored)\n"
            printf "did not find.\nHost: node\nFramework: btl\nComponent: p%d\n", n
        } }' >"$SCRATCH/log"
    measure 3 "$CUDA_PROBE" explain "$SCRATCH/log"
}

plugin_failures 1500
few=$CPU
plugin_failures 15000
row "1,500 and 15,000 plugin failures" "$few and $CPU CPU s: $(ratio "$CPU" "$few") times as long"
