#!/usr/bin/env bash
# The symbol core on both back ends: the table of docs/gpu.md. It needs a GPU, 20 GB of memory, and
# `make bench/core`. Any difference between the back ends' answers stops it.
#
# usage: core.sh FOLDER...   takes real names from the libraries in these folders
#        core.sh FILE        takes them from an earlier `bench/core collect FOLDER... >FILE`
#
# Real names are too few for the larger jobs, so mutants of them fill the lists up. SHRINK=100
# makes every job a hundred times smaller, and PARTS picks some of: nearest diff exact sort auto.
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

CORE=$(dirname "$CUDA_PROBE")/bench/core
SHRINK=${SHRINK:-1}
QUERIES=$((100000 / SHRINK)) CANDIDATES=$((2500000 / SHRINK)) KEPT=$((500000 / SHRINK))
EXACT=$((25000000 / SHRINK)) SORTED=$((750000 / SHRINK))
LIBRARIES=16
# What bench/core prints.
declare megabytes found cpu gpu auto kernels bus_gb floor

core() {
    local results
    results=$("$CORE" "$1" "$2" "$NAMES" "${@:3}")
    eval "$results"
}

part_nearest() {
    local job
    for job in nearest held-out; do
        core time $job $QUERIES $CANDIDATES
        row "$job: $QUERIES among $CANDIDATES" "$found found, $megabytes MB"
        row '  GPU kernels' "$kernels ms"
        row '  GPU, with transfers' "$gpu ms"
        row "  CPU, $(nproc) threads" \
            "$cpu ms: $(ratio "$cpu" "$kernels")x the kernels, $(ratio "$cpu" "$gpu")x with transfers"
    done
}

# shellcheck disable=SC2016 # the inner shell expands it
assemble='awk "{ print \".globl\", \$0, \"; .type\", \$0, \"%function;\", \$0 \": nop\" }" "$1" |
    as -o "$1.o"
    ld -shared -s "$1.o" -o "$1.so"; rm "$1" "$1.o"'

# make_release FOLDER FILE...: shared libraries that export these names, dealt out in turn.
make_release() {
    local dir=$1
    mkdir "$dir"
    cat "${@:2}" | split -n r/$LIBRARIES - "$dir/lib"
    printf '%s\0' "$dir"/lib* | xargs -0 -n 1 -P "$(nproc)" sh -ec "$assemble" sh
}

time_diff() {
    measure 3 "$CUDA_PROBE" diff --backend="$1" "$SCRATCH/old" "$SCRATCH/new"
    ((STATUS == 0)) || { cat "$SCRATCH/output" && exit 1; }
    printf -v "$1" %s "$WALL"
}

diff_json() { "$CUDA_PROBE" diff --format=json --backend="$1" "$SCRATCH/old" "$SCRATCH/new"; }

part_diff() {
    local job
    head -n $KEPT "$NAMES" | sed 's/$/.kept/' >"$SCRATCH/kept"
    for job in nearest held-out; do
        "$CORE" print $job "$NAMES" $QUERIES $CANDIDATES >"$SCRATCH/job"
        head -n $QUERIES "$SCRATCH/job" | sort -u -S 2G >"$SCRATCH/removed"
        tail -n $CANDIDATES "$SCRATCH/job" | sort -u -S 2G >"$SCRATCH/added"
        rm -rf "$SCRATCH/old" "$SCRATCH/new"
        make_release "$SCRATCH/old" "$SCRATCH/kept" "$SCRATCH/removed"
        make_release "$SCRATCH/new" "$SCRATCH/kept" "$SCRATCH/added"
        diff_json cpu >"$SCRATCH/expected"
        diff_json gpu | cmp - "$SCRATCH/expected"
        time_diff cpu
        time_diff gpu
        time_diff auto
        row "cuda-probe diff, $job" "$(grep -o '[0-9]* names removed' "$SCRATCH/output"), $(
            wc -l <"$SCRATCH/added") added, $(wc -l <"$SCRATCH/kept") kept"
        row '  whole process' "GPU $gpu s, CPU $cpu s: $(ratio "$cpu" "$gpu")x; auto $auto s"
    done
}

part_exact() {
    core time exact $EXACT $EXACT
    row "exact: $((2 * EXACT)) names" "$megabytes MB"
    row '  GPU kernels' "$kernels ms"
    row '  GPU, with transfers' "$gpu ms: $(
        awk "BEGIN { printf \"%.2f\", $gpu / $floor }")x the floor of $floor ms at $bus_gb GB/s"
    row "  CPU, $(nproc) threads" "$cpu ms"
}

# shellcheck disable=SC2016 # the inner shell expands it
sort_and_comm='sort --parallel=1 -S 2G "$1" >"$1.sorted"; sort --parallel=1 -S 2G "$2" >"$2.sorted"
    comm -23 "$1.sorted" "$2.sorted"'

part_sort() {
    local theirs
    "$CORE" print exact "$NAMES" $SORTED $SORTED >"$SCRATCH/job"
    head -n $SORTED "$SCRATCH/job" >"$SCRATCH/needs"
    tail -n $SORTED "$SCRATCH/job" >"$SCRATCH/offers"
    measure 3 sh -c "$sort_and_comm" sh "$SCRATCH/needs" "$SCRATCH/offers"
    theirs=$CPU
    comm -23 <(uniq "$SCRATCH/needs.sorted") <(uniq "$SCRATCH/offers.sorted") >"$SCRATCH/expected"
    measure 5 "$CORE" comm "$SCRATCH/needs" "$SCRATCH/offers"
    sort -u "$SCRATCH/output" | cmp - "$SCRATCH/expected"
    row "exact: $((2 * SORTED)) names, one thread" \
        "$CPU CPU s; sort and comm $theirs: $(ratio "$theirs" "$CPU")x"
}

race() {
    local asked=$((($2 - 1) / SHRINK + 1)) offered=$((($3 - 1) / SHRINK + 1))
    core race "$1" $asked $offered
    row "  $1: $asked among $offered" "$(awk -v cpu="$cpu" -v gpu="$gpu" -v auto="$auto" 'BEGIN {
        best = cpu < gpu ? cpu : gpu
        printf "CPU %7.1f  GPU %7.1f  auto %7.1f  %+6.1f ms %+5.0f%%  %s", cpu, gpu, auto, auto - best,
            100 * (auto / best - 1), auto <= best + 20 || auto <= 1.1 * best ? "ok" : "MISSED" }')"
}

part_auto() {
    local count
    row 'auto against the faster back end' 'in ms, start and stop included'
    for count in 500 500000 5000000 25000000; do race exact $count $count; done
    race nearest 1000 1000
    for count in 1000 10000 30000 100000; do race nearest $count 2500000; done
    for count in 1000 3000 10000 30000 100000; do race held-out $count 2500000; done
}

if [[ $# == 1 && -f $1 ]]; then
    NAMES=$1
else
    NAMES=$SCRATCH/names
    "$CORE" collect "${@:?name the folders that hold real libraries}" >"$NAMES"
fi
row machine "$(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1), $(nproc) threads of$(
    grep -m 1 'model name' /proc/cpuinfo | cut -d : -f 2)"
row 'real names' "$(wc -lc <"$NAMES" | awk '{ printf "%d, of %.0f bytes on average", $1, $2 / $1 - 1 }')"
for part in ${PARTS:-nearest diff exact sort auto}; do "part_$part"; done
