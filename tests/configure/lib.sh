# shellcheck shell=bash
# Small trees whose configure step looks for CUDA, and a stand-in toolkit for them to find.
# shellcheck disable=SC2016,SC2034 # the dollars are for configure, and the variables for the tests
# shellcheck source=tests/toolchain/fixtures.sh
. "$(dirname "${BASH_SOURCE[0]}")/../toolchain/fixtures.sh"

write_toolkit() { toolkit .; }

# use_toolkit: sets $KIT and $STUBS. The tests need a machine on which -lcuda is not found.
use_toolkit() {
    needs gcc make
    [[ $(gcc -print-file-name=libcuda.so) == libcuda.so ]] || skip "a GPU driver is installed"
    KIT=$(shared toolkit write_toolkit)
    STUBS=$KIT/lib64/stubs
}

# autoconf_tree LINE...: ./tree, with these lines after AC_PROG_CC, and a program to build.
autoconf_tree() {
    needs autoconf gcc make
    mkdir -p tree
    printf '%s\n' 'AC_INIT([relay], [1])' AC_PROG_CC "$@" 'AC_CONFIG_FILES([Makefile])' AC_OUTPUT \
        >tree/configure.ac
    printf 'relay: @srcdir@/relay.c\n\t@CC@ @DEFS@ @CPPFLAGS@ @CFLAGS@ $< @LDFLAGS@ @LIBS@ -o $@\n' \
        >tree/Makefile.in
    echo 'int main(void) { return 0; }' >tree/relay.c
    (cd tree && autoconf)
}

# driver_tree ACTION [LINE...]: with --with-cuda it looks for libcuda, and else does ACTION.
driver_tree() {
    use_toolkit
    autoconf_tree 'AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=DIR], [use CUDA])])' \
        'AC_ARG_WITH([cuda-libdir], [AS_HELP_STRING([--with-cuda-libdir=DIR], [its libraries])],
            [], [with_cuda_libdir=$with_cuda/lib64])' \
        'AC_CHECK_FUNCS([only_on_another_system])' \
        'AS_IF([test -n "$with_cuda"], [CPPFLAGS="$CPPFLAGS -I$with_cuda/include"
            LDFLAGS="$LDFLAGS -L$with_cuda_libdir"' \
        "AC_CHECK_LIB([cuda], [cuInit], [AC_DEFINE([HAVE_CUDA], [1])], [$1])])" "${@:2}"
}

stopping_tree() { driver_tree 'AC_MSG_ERROR([no GPU transport])' "$@"; }
dropping_tree() { driver_tree : "$@"; }

# script_tree LINE...: ./tree, with a hand-written configure that writes a Makefile after them.
script_tree() {
    mkdir -p tree
    echo 'int main(void) { return 0; }' >tree/relay.c
    printf '%s\n' '#!/bin/sh' "$@" \
        'printf "relay: relay.c\n\tgcc relay.c %s -o relay\n" "$libs" >Makefile' >tree/configure
    chmod +x tree/configure
}

# cmake_tree LINE...
cmake_tree() {
    needs cmake gcc make
    mkdir -p tree
    echo 'int main(void) { return 0; }' >tree/relay.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(relay C)' "$@" \
        'add_executable(relay relay.c)' >tree/CMakeLists.txt
}

# meson_tree LINE...
meson_tree() {
    needs meson ninja gcc
    mkdir -p tree
    echo 'int main(void) { return 0; }' >tree/relay.c
    printf '%s\n' "project('relay', 'c')" "cc = meson.get_compiler('c')" 'needed = []' "$@" \
        "executable('relay', 'relay.c', dependencies: needed)" >tree/meson.build
}

configure_tree() (cd tree && ./configure "$@")

tree_state() { find tree -printf '%p %s %T@\n' | sort; }

# try_line ARGUMENT...: predict --configure, which must leave the tree as it was.
try_line() {
    local before
    before=$(tree_state)
    probe predict --configure tree -- "$@"
    expect_equal "$(tree_state)" "$before"
}

# expect_mended BUILD-COMMAND...: the printed line runs as it is, and then so does the build.
expect_mended() {
    expect_json '.mended_command != null'
    bash -c "$(jq -r .mended_command "$OUT")"
    "$@"
}
