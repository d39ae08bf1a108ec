#!/usr/bin/env bash
# What `cuda-probe link` adds to a good link, and how long a diagnosis takes.
#
# usage: bench/link.sh [OBJECTS]    (default: 2000 objects of 50 functions each in the large link)
. "$(dirname "$0")/lib.sh"
readonly OBJECTS=${1:-2000} REPEATS=200
cd "$SCRATCH" || exit

repeat() { for ((i = 0; i < REPEATS; i++)); do "$@"; done; }

# added LABEL COMMAND...: the cost of the launcher for each run, with and without it in turns.
added() {
    local label=$1 TIMEFORMAT='%3U %3S %3R' round
    shift
    for ((round = 0; round < 5; round++)); do
        { time repeat "$@"; } 2>&1
        { time repeat "$CUDA_PROBE" link -- "$@"; } 2>&1
    done | paste - - | awk -v n="$REPEATS" '{ print ($4 + $5 - $1 - $2) * 1000 / n, ($6 - $3) * 1000 / n }' >differences
    row "$label" "$(printf '%.1f ms CPU, %.1f ms wall' "$(cut -d' ' -f1 differences | median)" "$(cut -d' ' -f2 differences | median)")"
}

# diagnosis LABEL COMMAND...: the whole run, with the failed link itself and every trial link.
diagnosis() {
    local label=$1 alone
    shift
    measure 3 "$@"
    alone=$CPU
    measure 3 "$CUDA_PROBE" link -- "$@"
    row "$label" "$CPU s CPU, $WALL s wall, $PEAK_MB MB; the link alone $alone s; $(grep -o 'tried [0-9]* links\?' "$SCRATCH/output")"
}

caller() { echo "int $1(void); int main(void) { return $1(); }" | gcc -fno-builtin -xc -c - -o "$2"; }

# Assembly, since compiling as much C would take minutes.
large_project() {
    local i
    mkdir -p large/src
    for ((i = 0; i < OBJECTS; i++)); do
        printf ".globl f${i}_%s\nf${i}_%s: ret\n" {1..50}{,} | as --noexecstack -o "large/src/unit$i.o"
        printf "int f${i}_%s(void)\n{\n    return 0;\n}\n" {1..50} >"large/src/unit$i.c"
    done
    caller f1_1x large/main.o
}

caller rand good.o
printf '#!/bin/sh\n' >idle-gcc && chmod +x idle-gcc
added 'added to a good link (of a no-op linker)' ./idle-gcc good.o -o app
added 'added to a compile (of a no-op compiler)' ./idle-gcc -c good.c

caller cublasCreate_v2 blas.o
diagnosis 'a CUDA library is not linked' gcc blas.o -o app
caller defined_nowhere nowhere.o
diagnosis 'nothing defines it: every folder is read' gcc nowhere.o -o app
large_project
cd large && diagnosis "the same, among $OBJECTS objects and sources" gcc main.o src/*.o -o app

# left_out COUNT: the CPU time for a link that lacks COUNT of the objects in its folder.
left_out() {
    local i
    mkdir "$SCRATCH/left-out-$1" && cd "$SCRATCH/left-out-$1" || exit
    for ((i = 0; i < $1; i++)); do
        printf '.globl part%s\npart%s: ret\n' "$i" "$i" | as --noexecstack -o "part$i.o"
        echo "void part$i(void) {}" >"part$i.c"
    done
    { printf '.globl main\nmain:\n' && seq -f 'call part%g' 0 $(($1 - 1)); } | as --noexecstack -o main.o
    measure 3 "$CUDA_PROBE" link -- gcc main.o -o app
    row "$1 objects are left out" "$CPU s CPU, $PEAK_MB MB"
}

left_out $((OBJECTS / 10))
small=$CPU
left_out "$OBJECTS"
row 'growth for ten times as many' "$(ratio "$CPU" "$small") times"
