# shellcheck shell=bash
# Copies of examples/tiny-mpi to break and mend, and the real tools' verdict on them.

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

STAGED=tree/mca/pml/staged
EAGER=tree/mca/pml/eager
# shellcheck disable=SC2034 # for the test files
SELF=tree/mca/btl/self COMMON=tree/mca/common/cuda

# The example as it ships: pml-staged is broken.
unpacked() {
    cp -R "$TOP/examples/tiny-mpi" tree
    chmod -R u+w tree
}

mend_staged() { sed -i 's/^if CUDA_SUPPORT$/&\nstaged_sources += pml_staged_cuda.c/' "$STAGED/Makefile.am"; }

healthy_unpacked() {
    unpacked
    mend_staged
}

make_templates() {
    healthy_unpacked
    (cd tree && autoreconf --install && rm -r autom4te.cache)
    cp -a tree fresh
    cp -a tree static
    mv tree plugins
    (cd plugins && ./configure --with-cuda CFLAGS=-O2 --cache-file=../cache)
    (cd static && ./configure --with-cuda --enable-static CFLAGS=-O2 --cache-file=../cache)
}

# healthy fresh|plugins|static: a tree that builds and loads, with only its configure script, or
# configured with CUDA.
healthy() {
    needs autoreconf libtoolize gcc make
    local templates
    templates=$(shared templates make_templates)
    cp -a "$templates/$1" tree
    cp "$templates/cache" .
}

configure() { (cd tree && ./configure --quiet CFLAGS=-O2 --cache-file=../cache "$@"); }

# change FOLDER SED-SCRIPT: edits its Makefile.am, and brings the Makefile up to date.
change() {
    local makefile=${1#tree/}/Makefile
    sed -i "$2" "$1/Makefile.am"
    (cd tree && automake "$makefile" && if [[ -f config.status ]]; then ./config.status "$makefile" depfiles; fi)
}

break_staged() { change "$STAGED" '/+= pml_staged_cuda.c/d'; }
break_eager() { change "$EAGER" '/+= pml_eager_cuda.c/d'; }

# under_cuda FILE DECLARATIONS EXPRESSION: gives FILE a function that is compiled only with CUDA.
under_cuda() {
    printf '#if CUDA_SUPPORT\n%s\nint use_%s(void) { return %s; }\n#endif\n' \
        "$2" "$(basename "$1" .c)" "$3" >>"$1"
}

really_works() {
    make -C tree && find tree -name 'mca_*.so' -print0 | xargs -0 tree/tools/tiny_info
}

really_fails_on() {
    if really_works >truth.log 2>&1; then fail "it builds and loads"; fi
    grep -e "$1" truth.log
}

listing() { find "$@" -printf '%p %s %T@\n' | sort; }

# makefile FOLDER LINE...
makefile() {
    needs gcc make
    mkdir -p "$1"
    printf '%b\n' "${@:2}" >"$1/Makefile"
}

# two_units LINE...: a tree with that makefile, in which main.c calls half.c.
two_units() {
    makefile tree "$@"
    echo 'int half(int x); int main(void) { return half(1); }' >tree/main.c
    echo 'int half(int x) { return x / 2; }' >tree/half.c
}

# cmake_project GENERATOR LINE...: configures those lines, and the two units, in build/.
cmake_project() {
    needs cmake ninja
    two_units all:
    rm tree/Makefile
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(halves C)' "${@:2}" >tree/CMakeLists.txt
    cmake -S tree -B build -G "$1"
}

real_build() { if [[ -f $1/build.ninja ]]; then ninja -C "$@"; else make -C "$@"; fi; }
make_fails() { if real_build "${1:-tree}"; then fail "the real build succeeds"; fi; }

# predict_untouched ARGUMENT...: probe predict, which must change no file of the test.
predict_untouched() {
    local before
    before=$(listing "$WORK")
    probe predict "$@"
    [[ $(listing "$WORK") == "$before" ]] || fail "files have changed"
}

# expect_to_build FOLDER: predict says so, and the real build then agrees.
expect_to_build() {
    predict_untouched "$1"
    expect_clean
    real_build "$1"
}

# expect_to_fail CAUSE [FOLDER]
expect_to_fail() {
    predict_untouched "${2:-tree}"
    expect_errors "$1"
    make_fails "${2:-tree}"
}

# expect_unchecked PART-OF-A-REASON
expect_unchecked() {
    expect_status 3
    # shellcheck disable=SC2016 # jq's variables
    expect_json --arg why "$1" 'any(.unchecked[]; .why | contains($why))'
}

# Root can read and write anything.
as_ordinary_user() {
    ((EUID == 0)) || return 0
    needs setpriv
    chmod a+rx "$SCRATCH"
    cp "$CUDA_PROBE" "$WORK.program"
    printf '#!/usr/bin/env bash\nexec setpriv --reuid=65534 --regid=65534 --clear-groups %q "$@"\n' \
        "$WORK.program" >"$WORK.as-nobody"
    chmod +x "$WORK.as-nobody"
    CUDA_PROBE=$WORK.as-nobody
}

# told_from_view FILE ARGUMENT...: probe predict, and keep in FILE what the build writes to the
# pipe $TOLD, which is the one way to get anything out of the view.
told_from_view() {
    export TOLD=$WORK.pipe
    rm -f "$TOLD"
    mkfifo -m a+w "$TOLD"
    cat "$TOLD" >"$1" &
    exec 9>"$TOLD"
    probe predict "${@:2}" 9>&-
    exec 9>&-
    wait $!
}
