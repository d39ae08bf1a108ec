#!/usr/bin/env bash
# Times audit against ldd -r, cuobjdump and auditwheel, and on ten times the files.
#
# usage: bench/audit.sh [LIBRARY-FOLDER [CUDA-LIBRARY-FOLDER]]
# ldd may run what it inspects, so name only folders that you trust. The second part needs
# cuobjdump on PATH. PARTS may name some of the functions in the last line.
set -euo pipefail
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
folder=${1:-/usr/lib/$(gcc -dumpmachine)}
toolkit=${2:-${CUDA_HOME:-/usr/local/cuda}/lib64}

# heap_mb ARGUMENT...: the peak, by valgrind. The resident size would count the mapped files too.
heap_mb() {
    valgrind -q --tool=massif --massif-out-file="$SCRATCH/massif" "$CUDA_PROBE" audit "$@" >/dev/null || :
    awk -F= '$1 == "mem_heap_B" && $2 > most { most = $2 } END { printf "%d\n", most / 1e6 + 1 }' "$SCRATCH/massif"
}

# In turns, since a busy machine slows the two unequally.
against_ldd() {
    local turn ours
    find "$folder" -type f -name '*.so*' -print0 >"$SCRATCH/files"
    row "audit $folder" "$(heap_mb "$folder") MB of heap; $("$CUDA_PROBE" audit "$folder" | tail -n 1)"
    for turn in 1 2 3 4 5; do
        measure 9 "$CUDA_PROBE" audit "$folder"
        ours=$CPU
        measure 1 xargs -0 -a "$SCRATCH/files" -n 1 ldd -r
        row "turn $turn: audit, then ldd -r on $(tr -cd '\0' <"$SCRATCH/files" | wc -c) files" \
            "$ours s and $CPU s: $(ratio "$CPU" "$ours") times as much"
    done
}

# From the headers that it prints: the file names of -lelf drop the f of sm_100f.
listed_by_cuobjdump() {
    cuobjdump -all "$1" 2>/dev/null |
        awk '$1 == "Fatbin" { kind = $2 } $1 == "arch" && kind ~ /elf|ptx/ {
            if (kind == "ptx") sub(/sm/, "compute", $3)
            print $3 }' | sort -u
}

compare_architectures() {
    local library same=0 all=0 with_code=0
    while IFS= read -r -d '' library; do
        listed_by_cuobjdump "$library" >"$SCRATCH/theirs" || :
        { "$CUDA_PROBE" audit --format=json --gpu-arch sm_90 "$library" || :; } |
            jq -r '.device_code[].architectures[] | select(startswith("lto") | not)' | sort >"$SCRATCH/ours"
        all=$((all + 1))
        [[ ! -s $SCRATCH/theirs ]] || with_code=$((with_code + 1))
        if diff "$SCRATCH/theirs" "$SCRATCH/ours"; then same=$((same + 1)); else echo "differs: $library"; fi
    done < <(find "$toolkit/" -type f \( -name '*.so*' -o -name '*.a' \) -print0)
    row "architecture lists equal to cuobjdump's" "$same of $all libraries ($with_code have device code)"
}

against_cuobjdump() {
    local library=$toolkit/libcublasLt.so ours
    measure 9 "$CUDA_PROBE" audit --gpu-arch sm_90 "$library"
    ours=$CPU
    row "audit --gpu-arch sm_90 libcublasLt.so" "$CPU s, $(heap_mb --gpu-arch sm_90 "$library") MB of heap"
    measure 1 cuobjdump -lelf -lptx "$library"
    row "cuobjdump -lelf -lptx" "$CPU s: $(ratio "$CPU" "$ours") times as much"
    compare_architectures
}

# Copies of one prefix are the hard case: every name is defined in each of them.
make_prefix() {
    local i
    mkdir -p bin lib/openmpi
    seq -f 'int ompi_call%g(void) { return 0; }' 2000 | gcc -shared -fPIC -xc - -o lib/libmpi.so.40 -Wl,-soname,libmpi.so.40
    # shellcheck disable=SC2016 # the loader expands $ORIGIN
    echo 'void *dlopen(); int main(int n, char **v) { return !dlopen(v[1], 2); }' |
        gcc -w -xc - -xnone -o bin/ompi_info -Wl,--no-as-needed lib/libmpi.so.40 -Wl,-rpath,'$ORIGIN/../lib' -ldl
    { seq -f 'int ompi_call%g(void);' 200 && echo 'void *table[] = {' && seq -f 'ompi_call%g,' 200 && echo '};'; } |
        gcc -shared -fPIC -xc - -o lib/openmpi/mca_pml_0.so
    for i in {1..47}; do ln lib/openmpi/mca_pml_{0,"$i"}.so; done
}

scaling() {
    local copies made=0 previous=
    mkdir "$SCRATCH/prefix" "$SCRATCH/store"
    (cd "$SCRATCH/prefix" && make_prefix)
    for copies in 4 40 400; do
        for (( ; made < copies; made++)); do cp -rl "$SCRATCH/prefix" "$SCRATCH/store/$made"; done
        measure 5 "$CUDA_PROBE" audit "$SCRATCH/store"
        row "$copies prefixes, $((copies * 50)) files" "$CPU s${previous:+: $(ratio "$CPU" "$previous") times as much}"
        previous=$CPU
    done
}

# Each is a copy of one plugin, with its own number in place of NNNNN in the names that it lacks.
add_broken_plugins() {
    python3 - "$@" <<'PYTHON'
import sys
from pathlib import Path

sample, pattern, count = Path(sys.argv[1]).read_bytes(), sys.argv[2], int(sys.argv[3])
for n in range(count):
    Path(pattern % n).write_bytes(sample.replace(b"NNNNN", b"%05d" % n))
PYTHON
}

broken_plugins() {
    local kind name pattern count previous
    for kind in "lost_call mca_pml_%d.so" "lost_NNNNN mca_pml_%d.so" "lost_NNNNN extra%d.so"; do
        read -r name pattern <<<"$kind"
        rm -rf "$SCRATCH/broken" && mkdir "$SCRATCH/broken" && cd "$SCRATCH/broken"
        make_prefix && rm lib/openmpi/*
        echo "int ompi_call1(void), $name(void); int start(void) { return ompi_call1() + $name(); }" |
            gcc -shared -fPIC -xc - -o ../sample.so
        previous=
        for count in 40 400 4000; do
            add_broken_plugins ../sample.so "lib/openmpi/$pattern" "$count"
            measure 3 "$CUDA_PROBE" audit .
            row "$count of $pattern that lack $name" "$CPU s${previous:+: $(ratio "$CPU" "$previous") times as much}"
            previous=$CPU
        done
    done
}

# WHEEL names one of 100 MB or more.
against_auditwheel() {
    local ours
    [[ ${WHEEL:-} ]] || { row wheel "WHEEL is not set: skipped" && return; }
    measure 5 "$CUDA_PROBE" audit "$WHEEL"
    ours=$WALL
    row "audit ${WHEEL##*/}" "$WALL s of wall time, $(heap_mb "$WHEEL") MB of heap"
    measure 5 unzip -qo "$WHEEL" -d "$SCRATCH/unzipped"
    row unzip "$WALL s: audit takes $(ratio "$ours" "$WALL") times as long"
    measure 3 auditwheel show "$WHEEL"
    row "auditwheel show" "$WALL s: $(ratio "$WALL" "$ours") times as long"
}

many_packages() {
    local count made=0 previous=
    mkdir -p "$SCRATCH/wheels/dist" && cd "$SCRATCH/wheels"
    seq -f 'int call%g(void) { return 0; }' 2000 | gcc -shared -fPIC -xc - -o sample.so
    for count in 10 100 1000; do
        for (( ; made < count; made++)); do
            mkdir "p$made" "p$made-1.dist-info"
            ln sample.so "p$made/libp$made.so"
            echo "Name: p$made" >"p$made-1.dist-info/METADATA"
            touch "p$made-1.dist-info/RECORD"
            zip -qr "dist/p$made-1-py3-none-linux_$(uname -m).whl" "p$made" "p$made-1.dist-info"
        done
        measure 5 "$CUDA_PROBE" audit dist
        row "$count wheels" "$CPU s${previous:+: $(ratio "$CPU" "$previous") times as much}"
        previous=$CPU
    done
}

# Prefixes that each have a program of the same name, which lacks the same library.
many_namesakes() {
    local count made=0 peak
    mkdir -p "$SCRATCH/namesakes/site" && cd "$SCRATCH/namesakes"
    gcc -shared -xc /dev/null -Wl,-soname,libgone.so.1 -o gone.so
    echo 'int main(void) { return 0; }' | gcc -xc - -xnone -Wl,--no-as-needed gone.so -o app
    for count in 500 5000; do
        for (( ; made < count; made++)); do mkdir -p "site/$made/bin" && ln app "site/$made/bin"; done
        "$CUDA_PROBE" audit --format=json site >accepted.json || :
        mv site moved
        measure 3 "$CUDA_PROBE" audit --baseline accepted.json moved
        peak=$(command time -f %M "$CUDA_PROBE" audit --baseline accepted.json moved 2>&1 >/dev/null)
        row "a baseline with $count files of one name" \
            "$CPU s, $(heap_mb --baseline accepted.json moved) MB of heap, $((peak / 1000)) MB resident"
        mv moved site
    done
}

device_code() {
    if command -v cuobjdump >/dev/null; then against_cuobjdump; else row cuobjdump "not on PATH: skipped"; fi
}

for part in ${PARTS:-against_ldd device_code scaling broken_plugins against_auditwheel many_packages many_namesakes}; do "$part"; done
