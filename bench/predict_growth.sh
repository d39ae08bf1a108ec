#!/usr/bin/env bash
# How predict grows: before configure, on trees in which every component has lost a source, and after
# it, with the units of one target and with the targets.
#
# usage: bench/predict_growth.sh
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

# write_component DIR NAME
write_component() {
    mkdir -p "$1"
    printf '%s\n' "pkglib_LTLIBRARIES = mca_pml_$2.la" "mca_pml_$2_la_SOURCES = send.c" \
        "mca_pml_$2_la_LDFLAGS = -module" >"$1/Makefile.am"
    echo "int pml_$2_send(void), pml_$2_copy(void);" >"$1/$2.h"
    printf '%s\n' "#include \"$2.h\"" '#if CUDA_SUPPORT' \
        "int pml_$2_send(void) { return pml_$2_copy(); }" '#endif' >"$1/send.c"
    echo "int pml_$2_copy(void) { return 0; }" >"$1/copy.c"
}

# time_components COUNT
time_components() {
    local tree=$SCRATCH/$1 i
    for ((i = 0; i < $1; i++)); do
        write_component "$tree/ompi/mca/pml/part$i" "part$i"
        echo "SUBDIRS += ompi/mca/pml/part$i" >>"$tree/Makefile.am"
    done
    printf '%s\n' 'AC_INIT([Open MPI], [1])' 'AC_ARG_ENABLE([mca-no-build])' >"$tree/configure.ac"
    measure 11 "$CUDA_PROBE" predict "$tree"
    grep -q "^$1 errors" "$SCRATCH/output" || { tail "$SCRATCH/output" >&2 && exit 1; }
    row "predict, $1 broken components" "$CPU s CPU, $PEAK_MB MB"
}

time_components 100
small=$CPU
time_components 1000
row "  ten times the components take" "$(ratio "$CPU" "$small") times as long"

# time_build TARGETS UNITS-IN-EACH
time_build() {
    local tree=$SCRATCH/$1-$2 target unit objects
    mkdir "$tree"
    for ((target = 0; target < $1; target++)); do
        objects=''
        for ((unit = 0; unit < $2; unit++)); do
            echo "int f${target}_$unit(void) { return 0; }" >"$tree/${target}_$unit.c"
            objects+=" ${target}_$unit.o"
        done
        printf 'all: lib%s.so\nlib%s.so:%s\n\tcc -shared $^ -o $@\n' "$target" "$target" "$objects"
    done >"$tree/Makefile"
    echo 'CFLAGS = -fPIC' >>"$tree/Makefile"
    measure 1 "$CUDA_PROBE" predict "$tree"
    ((STATUS == 0)) || { tail "$SCRATCH/output" >&2 && exit 1; }
    row "predict, $1 targets of $2 units" "$CPU s CPU, $PEAK_MB MB"
}

# compare_growth WHAT SMALL-TARGETS SMALL-UNITS LARGE-TARGETS LARGE-UNITS
compare_growth() {
    time_build "$2" "$3"
    local cpu=$CPU peak=$PEAK_MB
    time_build "$4" "$5"
    row "  ten times the $1 take" "$(ratio "$CPU" "$cpu") times as long, $(ratio "$PEAK_MB" "$peak") times the memory"
}

compare_growth units 1 200 1 2000
compare_growth targets 100 1 1000 1
