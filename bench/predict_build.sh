#!/usr/bin/env bash
# What predict costs on a CMake or Meson project, before its build and after, beside that build.
# Both are run in a scratch folder. The build takes minutes; SKIP_BUILD=1 leaves it out.
#
# usage: bench/predict_build.sh SOURCE-FOLDER [CMAKE-OR-MESON-OPTION...]
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
source_dir=${1:?usage: $0 SOURCE-FOLDER [OPTION...]} build=$SCRATCH/build
shift

time_predict() {
    measure 3 "$CUDA_PROBE" predict "$build"
    ((STATUS != 2)) || { cat "$SCRATCH/output" >&2 && exit 1; }
    row "$1" "$CPU s CPU, $WALL s wall, at most $PEAK_MB MB with compilers, exit $STATUS"
}

if [[ -f $source_dir/CMakeLists.txt ]]; then
    measure 1 cmake -S "$source_dir" -B "$build" -G Ninja "$@"
else
    measure 1 meson setup "$build" "$source_dir" "$@"
fi
((STATUS == 0)) || { tail "$SCRATCH/output" >&2 && exit 1; }
row configure "$CPU s CPU"

time_predict "predict, not built"
predict_cpu=$CPU

[[ -z ${SKIP_BUILD:-} ]] || exit 0
CCACHE_DISABLE=1 measure 1 ninja -C "$build" -k 0
row build "$CPU s CPU, exit $STATUS"
row "  against predict" "$(ratio "$CPU" "$predict_cpu") times"
time_predict "predict, built and up to date"
