#!/usr/bin/env bash
# predict --configure on scripts: each line that it prints is run for real.
# shellcheck disable=SC2016,SC2119 # the dollars are for configure; the helpers need no arguments
# shellcheck source=tests/configure/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_line_that_works_is_left_alone() {
    stopping_tree
    try_line --with-cuda="$KIT" --with-cuda-libdir="$STUBS"
    expect_clean
    expect_json '.mended_command == null and .units.total == 1'
}

test_the_trees_own_option_comes_first() {
    stopping_tree
    try_line --with-cuda="$KIT"
    expect_errors search-path
    expect_flags "--with-cuda-libdir=$STUBS"
    expect_json '.configure_changes[0].reason | contains("-lcuda")'
    expect_mended make -C tree
}

test_a_dropped_feature_is_restored() {
    dropping_tree
    try_line --with-cuda="$KIT"
    expect_errors feature-dropped
    expect_mended grep -q HAVE_CUDA tree/Makefile
}

test_an_option_that_does_not_help_gives_way_to_the_linkers_flags() {
    use_toolkit
    autoconf_tree 'AC_ARG_WITH([cuda], [])' \
        'AC_ARG_WITH([cuda-libdir], [AS_HELP_STRING([--with-cuda-libdir=DIR], [unused])])' \
        'AC_CHECK_LIB([cuda], [cuInit], [], [AC_MSG_ERROR([no driver])])'
    try_line --with-cuda="$KIT" "LDFLAGS=-Wl,-z,now"
    expect_flags "LDFLAGS=-Wl,-z,now -L$STUBS"
    expect_json '.mended_command | contains("cuda-libdir") | not'
}

test_arguments_reach_it_as_words_and_paste_back() {
    stopping_tree 'AC_ARG_WITH([note], [])' 'echo "$with_note" >note'
    local note='a b; $(touch ran) "c" '\''d'\'' *'
    try_line --with-cuda="$KIT" --with-note="$note"
    expect_mended make -C tree
    expect_equal "$(<tree/note)" "$note"
    [[ ! -e ran && ! -e tree/ran ]]
}

test_a_test_program_may_load_the_stub() {
    stopping_tree 'LIBS=-lcuda' \
        'AC_RUN_IFELSE([AC_LANG_PROGRAM([int cuInit(unsigned);], [cuInit(0);])], [],
            [AC_MSG_ERROR([the test does not run])], [:])'
    try_line --with-cuda="$KIT"
    expect_flags "--with-cuda-libdir=$STUBS LD_PRELOAD=$STUBS/libcuda.so"
    expect_mended make -C tree
}

test_an_unknown_package_is_found_by_its_help() {
    mkdir -p frob/include frob/lib
    echo 'int frob(void);' >frob/include/frob.h
    autoconf_tree 'AC_ARG_WITH([frob], [AS_HELP_STRING([--with-frob=DIR], [where it is])],
        [CPPFLAGS=-I$withval/include])' 'AC_CHECK_HEADER([frob.h], [], [AC_MSG_ERROR([frob is needed])])'
    FROB_ROOT=$PWD/frob try_line
    expect_errors search-path
    expect_flags "--with-frob=$PWD/frob"
}

test_the_scripts_own_advice_is_taken_unless_it_drops_a_request() {
    autoconf_tree 'AC_ARG_ENABLE([fortran], [AS_HELP_STRING([--disable-fortran], [omit it])])' \
        'AS_IF([test "$enable_fortran" != no], [AC_MSG_ERROR([no Fortran; give --disable-fortran.])])'
    try_line
    expect_flags --disable-fortran
    try_line --enable-fortran
    expect_errors step-failed
    expect_json '.mended_command == null and .configure_flags == []'
}

test_a_bundled_copy_replaces_a_release_that_is_too_old() {
    autoconf_tree 'AC_ARG_WITH([pmix], [AS_HELP_STRING([--with-pmix=DIR], [or "internal"])])' \
        'AS_IF([test "$with_pmix" != internal], [AC_MSG_ERROR([PMIx 9.0 or later is required])])'
    try_line
    expect_errors version-mismatch
    expect_flags --with-pmix=internal
}

test_a_part_is_left_out_once_configure_passes() {
    needs autoreconf libtoolize
    use_toolkit
    cp -r "$TOP/examples/tiny-mpi" tree
    chmod -R u+w tree
    sed -i 's/^wanted=/AC_CHECK_LIB([cuda], [cuInit], [:], [AC_MSG_ERROR([no driver])])\n&/' tree/configure.ac
    (cd tree && autoreconf -fi)
    try_line --with-cuda="$KIT" --enable-static
    expect_errors search-path
    expect_finding severity=warning cause=missing-object
    expect_flags "LDFLAGS=-L$STUBS --enable-mca-no-build=pml-staged"
    expect_mended make -C tree
}

test_a_fault_in_the_source_is_named() {
    stopping_tree
    echo 'int main(void) { return absent; }' >tree/relay.c
    try_line --with-cuda="$KIT"
    expect_errors search-path compile-error
    expect_flags "--with-cuda-libdir=$STUBS"
    expect_json '.mended_command == null'
}

test_a_warning_that_is_an_error_is_allowed_again() {
    autoconf_tree
    echo 'int main(void) { int unused; return 0; }' >tree/relay.c
    try_line 'CFLAGS=-Wall -Werror'
    expect_flags 'CFLAGS=-Wall -Werror -Wno-error=unused-variable'
    expect_json '.mended_command != null'
    run predict --configure --format=flags tree -- 'CFLAGS=-Wall -Werror'
    expect_stderr 'would split'
    [[ ! -s $OUT ]] || fail "a flag with a space would fall apart"
}

test_an_older_toolkit_is_tried() {
    toolkit cuda-12.4 12040
    toolkit cuda-13.0 13000
    echo 'int cudaThreadSynchronize(void);' >>cuda-12.4/include/cuda_runtime_api.h
    autoconf_tree 'AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=DIR], [use CUDA])],
        [CPPFLAGS=-I$withval/include])'
    printf '%s\n' '#include <cuda_runtime_api.h>' \
        'int main(void) { return sizeof &cudaThreadSynchronize == 0; }' >tree/relay.c
    try_line --with-cuda="$PWD/cuda-13.0"
    expect_errors removed-api
    expect_finding "fix=CUDA 12.4, which is installed in $PWD/cuda-12.4"
    expect_flags "--with-cuda=$PWD/cuda-12.4"
    expect_mended make -C tree
}

test_a_hand_written_script() {
    use_toolkit
    script_tree 'for word; do case $word in
        --help) printf "  --cuda=DIR  the toolkit\n  --extra-ldflags=FLAGS  for the linker\n"; exit;;
        --extra-ldflags=*) libs=${word#*=};; esac; done' \
        'gcc relay.c -lnowhere -o try 2>/dev/null; libs="$libs -lcuda"' \
        'gcc relay.c $libs -o try 2>/dev/null || { echo "ERROR: no GPU support"; exit 1; }'
    try_line --cuda="$KIT"
    expect_errors search-path
    expect_flags "--extra-ldflags=-L$STUBS"
    expect_mended make -C tree
}

test_a_hand_written_script_that_drops_cuda() {
    use_toolkit
    script_tree 'gcc relay.c $LDFLAGS -lcuda -o try 2>/dev/null && libs="$LDFLAGS -lcuda"' \
        'echo "CUDA support: $([ -n "$libs" ] && echo yes || echo no)"'
    try_line --with-cuda="$KIT"
    expect_errors feature-dropped
    expect_mended grep -q -e -lcuda tree/Makefile
}

test_a_build_folder_of_its_own() {
    stopping_tree
    mkdir build
    ! (cd build && ../tree/configure --with-cuda="$KIT") || fail "it passed"
    probe predict --configure build -- --with-cuda="$KIT"
    expect_mended make -C build
}

test_what_configure_removes_and_writes_reaches_the_build() {
    script_tree 'rm stale.h; mkdir -p made/deep; echo "#define VALUE 0" >made/deep/value.h' \
        'ln -s made/deep linked; libs="-I. -Ilinked"'
    echo '#error stale' >tree/stale.h
    printf '%s\n' '#if __has_include("stale.h")' '#include "stale.h"' '#endif' '#include <value.h>' \
        'int main(void) { return VALUE; }' >tree/relay.c
    try_line
    expect_clean
}

run_tests
