# shellcheck shell=bash
# What the benchmarks share. They need GNU time, and measure $CUDA_PROBE (default: build/cuda-probe).

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CUDA_PROBE=$(realpath "${CUDA_PROBE:-$TOP/build/cuda-probe}")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
export LC_ALL=C XDG_CACHE_HOME=$SCRATCH/cache CCACHE_DISABLE=1
unset LIBRARY_PATH

# measure RUNS COMMAND...: sets CPU (user and system, children included) and WALL to their medians
# in seconds, and PEAK_MB to the largest resident size of any one process. The command's last
# output is left in $SCRATCH/output, and its exit status in STATUS.
# shellcheck disable=SC2034 # the results are for the caller
measure() {
    local runs=$1 TIMEFORMAT='%3U %3S %3R' run
    shift
    : >"$SCRATCH/times"
    for ((run = 0; run < runs; run++)); do
        STATUS=0
        { time command time -q -f %M -o "$SCRATCH/peak" "$@" >"$SCRATCH/output" 2>&1; } \
            2>>"$SCRATCH/times" || STATUS=$?
    done
    CPU=$(awk '{ printf "%.3f\n", $1 + $2 }' "$SCRATCH/times" | median)
    WALL=$(awk '{ print $3 }' "$SCRATCH/times" | median)
    PEAK_MB=$(($(<"$SCRATCH/peak") / 1024))
}

median() { sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }

# ratio A B: A / B, to one decimal.
ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.1f\n", a / b }'; }

# row LABEL TEXT
row() { printf '%-44s %s\n' "$1" "$2"; }
