# shellcheck shell=bash
# Trees that do not build, and their patches.

# shellcheck source=../predict/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../predict/lib.sh"

needs_cuda_13() {
    needs nvcc gcc make patch
    nvcc --version | grep -q 'release 1[3-9]' || skip "the toolkit is older than CUDA 13"
}

# c_tree <SOURCE: a tree that compiles SOURCE as tree/main.c, with the toolkit's headers.
c_tree() {
    needs_cuda_13
    makefile tree "CFLAGS = -I$CUDA/include -Werror=implicit-function-declaration" 'all: main.o'
    cat >tree/main.c
}

# patch_mends BUILD-FOLDER: the real build fails, and passes with the patch, as predict has said.
patch_mends() {
    local before
    make_fails "$1"
    before=$(listing tree)
    run predict --format=patch "$1"
    [[ $(listing tree) == "$before" ]] || fail "files have changed"
    expect_status 1
    expect_stderr 'with this patch, predict finds no error'
    patch --binary -p1 -d tree <"$OUT"
    real_build "$1"
}

expect_line() { grep -qxF -e "$2" "$1" || fail "$1 lacks the line: $2"; }
