#!/usr/bin/env bash
# What `cuda-probe build` adds to a healthy build of small units, beside Bear if that is installed.
#
# usage: bench/build.sh [UNITS [ROUNDS]]    (default: 1000 units, 5 rounds)
. "$(dirname "$0")/lib.sh"
readonly UNITS=${1:-1000} ROUNDS=${2:-5}
cd "$SCRATCH" || exit

for ((i = 0; i < UNITS; i++)); do
    printf '#include <stdio.h>\nint unit%s(int n) { return printf("%%d", n); }\n' "$i" >"unit$i.c"
done
echo 'int main(void) { return 0; }' >main.c
# shellcheck disable=SC2016 # for make
printf 'CFLAGS = -O2\napp: $(patsubst %%.c,%%.o,$(wildcard *.c))\n\t$(CC) $^ -o $@\n' >Makefile

# timed NAME [WRAPPER...]: adds a line to the file NAME.times.
timed() {
    rm -f ./*.o app
    measure 1 "${@:2}" make -s -j"$(nproc)"
    ((STATUS == 0)) || { cat output >&2 && exit 1; }
    echo "$WALL $CPU" >>"$1.times"
}

# added NAME COLUMN: the median of what it added in each round, in percent.
added() {
    paste plain.times "$1.times" | awk -v c="$2" '{ printf "%.1f\n", 100 * ($(c + 2) / $c - 1) }' | median
}

for ((round = 0; round < ROUNDS; round++)); do
    timed plain
    timed cuda-probe "$CUDA_PROBE" build --
    ! command -v bear >/dev/null || timed bear bear --
done
row "make, $UNITS units" "$(cut -d' ' -f1 plain.times | median) s wall, $(cut -d' ' -f2 plain.times | median) s CPU"
for name in cuda-probe bear; do
    [[ ! -e $name.times ]] || row "added by $name" "$(added "$name" 1)% wall, $(added "$name" 2)% CPU"
done
