#!/usr/bin/env bash
# What predict costs on a tree, beside that tree's own build. Both are run on a copy.
#
# usage: [EDIT=SOURCE] bench/predict.sh TREE [CONFIGURE-ARGUMENT...]
# EDIT is the source to change before the second run, from the top of TREE.
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
tree=$SCRATCH/tree folder=$SCRATCH/build
cp -a "${1:?usage: $0 TREE [CONFIGURE-ARGUMENT...]}" "$tree"
shift

# time_predict LABEL RUNS ARGUMENT...
time_predict() {
    measure "$2" "$CUDA_PROBE" predict "${@:3}"
    ((STATUS != 2)) || { cat "$SCRATCH/output" >&2 && exit 1; }
    row "$1" "$CPU s CPU, $WALL s wall, at most $PEAK_MB MB with compilers, exit $STATUS"
}

build=(ninja -k0) STATUS=0
if [[ -f $tree/Makefile.am && -x $tree/configure ]]; then
    time_predict "predict, unconfigured" 5 "$tree" -- "$@"
    folder=$tree build=(make -k "-j$(nproc)")
    measure 1 env -C "$tree" ./configure "$@"
elif [[ -f $tree/CMakeLists.txt ]]; then
    measure 1 cmake -S "$tree" -B "$folder" -G Ninja "$@"
elif [[ -f $tree/meson.build ]]; then
    measure 1 meson setup "$folder" "$tree" "$@"
else
    folder=$tree build=(make -k "-j$(nproc)")
fi
((STATUS == 0)) || { tail "$SCRATCH/output" >&2 && exit 1; }

time_predict "predict, first run" 1 "$folder"
first=$CPU
row "  its units" "$(grep -oE '[0-9]+ units? \([^)]*\)' "$SCRATCH/output" || :)"
[[ -z ${EDIT:-} ]] || echo 'int added_by_the_benchmark;' >>"$tree/$EDIT"
time_predict "predict, again${EDIT:+ after one edit}" 1 "$folder"
again=$CPU

measure 1 "${build[@]}" -C "$folder"
row "the build" "$CPU s CPU, $WALL s wall, exit $STATUS"
row "  against the first run" "$(ratio "$CPU" "$first") times"
row "  against the second" "$(ratio "$CPU" "$again") times"
((STATUS == 0)) || exit 0

measure 3 "${build[@]}" -C "$folder"
row "the build, with nothing to do" "$CPU s CPU"
time_predict "predict, built and up to date" 3 "$folder"
