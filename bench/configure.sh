#!/usr/bin/env bash
# What one round of predict --configure costs, beside the tree's own configure step and a predict
# after it. The arguments must be ones that pass. All is run on a copy, without the cache.
#
# usage: bench/configure.sh TREE [CONFIGURE-ARGUMENT...]
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
tree=$SCRATCH/tree folder=$SCRATCH/tree/build
cp -a "${1:?usage: $0 TREE [CONFIGURE-ARGUMENT...]}" "$tree"
shift

# timed LABEL COMMAND...
timed() {
    measure 1 "${@:2}"
    ((STATUS == 0)) || { tail "$SCRATCH/output" >&2 && exit 1; }
    row "$1" "$CPU s CPU, $WALL s wall"
}

timed "predict --configure" "$CUDA_PROBE" predict --no-cache --configure "$tree" -- "$@"
round=$CPU
if [[ -x $tree/configure ]]; then
    folder=$tree
    timed "its own configure" env -C "$tree" ./configure "$@"
elif [[ -f $tree/CMakeLists.txt ]]; then
    timed "its own CMake" cmake -S "$tree" -B "$folder" "$@"
else
    timed "its own Meson" meson setup "$folder" "$tree" "$@"
fi
own=$CPU
timed "predict after it" "$CUDA_PROBE" predict --no-cache "$folder"
row "the round, less predict, over that step" \
    "$(awk -v a="$round" -v b="$CPU" -v c="$own" 'BEGIN { printf "%.2f", (a - b) / c }') times"
