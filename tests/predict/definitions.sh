#!/usr/bin/env bash
# predict on the ways in which real trees spell their definitions.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# linked_tree OBJECT...: a Makefile that links these with a few others.
linked_tree() {
    needs gcc g++ make
    local i
    mkdir -p tree/more
    for i in {1..3}; do echo "int more$i(void) { return $i; }" >"tree/more/$i.c"; done
    printf 'app: %s $(patsubst %%.c,%%.o,$(wildcard more/*.c))\n\tg++ $^ -o $@\n' "$*" >tree/Makefile
}

expect_healthy() {
    probe predict tree
    expect_clean
    make -C tree
}

test_a_macro_that_is_the_whole_head_of_a_function() {
    linked_tree main.o provider.o
    printf '#define SIGNATURE(name) int name(void)\n#define START SIGNATURE(provider_start)\nSTART;\n' >tree/provider.h
    printf '#include "provider.h"\nSTART\n{\n    return 0;\n}\n' >tree/provider.c
    printf '#include "provider.h"\nint main(void) { return provider_start(); }\n' >tree/main.c
    expect_healthy
}

test_a_header_whose_includer_names_its_function() {
    linked_tree main.o wide.o narrow.o
    printf '#define X(name) fft_##name\nint X(wide)(void), X(narrow)(void);\n' >tree/fft.h
    echo 'int NAME(void) { return 0; }' >tree/body.h
    printf '#include "fft.h"\n#define NAME X(wide)\n#include "body.h"\n' >tree/wide.c
    sed s/wide/narrow/ tree/wide.c >tree/narrow.c
    printf '#include "fft.h"\nint main(void) { return fft_wide() + fft_narrow(); }\n' >tree/main.c
    expect_healthy
}

test_a_call_of_a_pasted_name_whose_source_is_left_out() {
    linked_tree main.o user.o
    echo 'int main(void) { return 0; }' >tree/main.c
    printf '#define PREFIX(name) io_##name\nint use(void) { return PREFIX(flush) (0); }\n' >tree/user.c
    printf '#define PREFIX(name) io_##name\n#define flush PREFIX(flush)\nint flush(int n) { return n; }\n' >tree/flush.c
    probe predict tree
    expect_finding severity=error symbol=io_flush
}

test_the_needs_of_a_source_that_make_has_yet_to_write() {
    linked_tree main.o user.o
    echo 'int main(void) { return 0; }' >tree/main.c
    echo 'int STEM_low(void); int use(void) { return STEM_low(); }' >tree/user.in
    printf 'user.c: user.in\n\tsed s/STEM/own/g $< >$@\n' >>tree/Makefile
    probe predict tree
    expect_finding severity=error symbol=own_low
    ! make -C tree || fail "make passes"
}

test_a_name_that_a_symbol_version_gives() {
    linked_tree main.o parse.o plain.o
    printf '#ifdef NO_VERSIONS\nint parse(void) { return 0; }\n#endif\n' >tree/plain.c
    printf 'int parse(void);\n__asm__(".symver parse_2,parse@@V2");\nint parse_2(void) { return 0; }\nint again(void) { return parse(); }\n' >tree/parse.c
    echo 'int parse(void); int main(void) { return parse(); }' >tree/main.c
    echo 'V2 { global: parse; };' >tree/map
    sed -i 's/g++/& -Wl,--version-script=map/' tree/Makefile
    expect_healthy
}

test_a_make_that_is_told_not_to_print_its_folder() {
    needs gcc make
    mkdir -p tree/sub
    echo 'int lost(void); int main(void) { return lost(); }' >tree/sub/app.c
    echo 'app: app.o' >tree/sub/Makefile
    printf 'all:\n\t$(MAKE) --no-print-directory -C sub\n' >tree/Makefile
    probe predict tree
    expect_finding severity=error symbol=lost
}

test_an_archive_of_objects_with_another_suffix() {
    linked_tree main.o libpart.a
    echo 'int part(void) { return 0; }' >tree/part.c
    echo 'int part(void); int main(void) { return part(); }' >tree/main.c
    printf 'libpart.a: part.os ; ar cr $@ $^\n%%.os: %%.c ; if gcc -fPIC -c -o $@ $<; then :; else exit 1; fi\n' >>tree/Makefile
    expect_healthy
}

test_an_alias_that_a_macro_makes_under_one_of_its_definitions() {
    linked_tree main.o attr.o
    printf '%s\n' '#ifdef SHARED' '#define USE(name) USE2(name)' '#define USE2(name) __##name##_internal' \
        '#define DEF(name) DEF2(name)' '#define DECL(name) extern __typeof__(name) USE(name);' \
        '#define DEF2(name) extern __typeof__(name) __##name##_internal __attribute__((alias(#name)));' \
        '#else' '#define USE(name) name' '#define DEF(name)' '#define DECL(name)' '#endif' \
        'int attr(void);' 'DECL(attr)' >tree/own.h
    printf '#include "own.h"\nint attr(void) { return 0; }\nDEF(attr)\n' >tree/attr.c
    printf '#include "own.h"\nint main(void) { return USE(attr)(); }\n' >tree/main.c
    echo 'CFLAGS = -DSHARED' >>tree/Makefile
    expect_healthy
}

test_an_object_that_a_script_makes_goes_by_its_own_name() {
    linked_tree main.o made.o
    echo 'static int f(void) { return 0; } int g(void) { return f(); }' >tree/made.in
    echo 'int f(void); int main(void) { return f(); }' >tree/main.c
    echo 'gcc -xc -c made.in -o made.o' >tree/make.sh
    echo 'made.o: made.in ; sh make.sh' >>tree/Makefile
    probe predict tree
    expect_json '.findings[0].why | startswith("made.o defines it")'
}

test_a_unity_build() {
    linked_tree main.o unity.o
    echo 'int part() { return 0; }' >tree/part.cpp
    echo "#include \"$PWD/tree/part.cpp\"" >tree/unity.cpp
    echo 'int part(); int main() { return part(); }' >tree/main.cpp
    expect_healthy
}

test_a_profiling_layer_of_symlinks() {
    linked_tree main.o pcall{1..3}.o
    mkdir tree/calls
    local i
    for i in {1..3}; do
        printf '#pragma weak Call%d = PCall%d\n#define Call%d PCall%d\nint Call%d(void) { return 0; }\n' \
            "$i" "$i" "$i" "$i" "$i" >"tree/calls/call$i.c"
        echo "int Call$i(void), PCall$i(void); int use$i(void) { return Call$i() + PCall$i(); }" >>tree/main.c
    done
    echo 'int main(void) { return 0; }' >>tree/main.c
    printf 'pcall%%.c:\n\tname=`echo $@ | cut -b 2-`; ln -s calls/$$name $@\n' >>tree/Makefile
    expect_healthy
}

test_a_cxx_definition_that_lacks_its_extern_c() {
    linked_tree main.o user.o solve.o
    echo 'int main(void) { return 0; }' >tree/main.c
    echo 'extern "C" int solve(); int use() { return solve(); }' >tree/user.cpp
    echo 'int solve() { return 0; }' >tree/solve.cpp
    probe predict tree
    expect_errors c-linkage
}

test_a_cxx_member_whose_source_is_left_out() {
    linked_tree main.o user.o other.o
    echo 'int main(void) { return 0; }' >tree/main.c
    echo 'struct Grid { int refine(); };' >tree/grid.h
    printf '#include "grid.h"\nint use(Grid &grid) { return grid.refine(); }\n' >tree/user.cpp
    printf '#include "grid.h"\nint Grid::refine() { return 0; }\n' >tree/grid.cpp
    echo 'int other;' >tree/other.cpp
    probe predict tree
    expect_errors missing-object
}

# libtool_tree MAKEFILE-LINE...: under a Libtool that passes on the libraries of libraries.
libtool_tree() {
    needs autoreconf libtoolize gcc make
    printf '%s\n' 'AC_INIT([t], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC LT_INIT \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >tree/configure.ac
    printf '%s\n' "$@" >tree/Makefile.am
    (cd tree && autoreconf --install && ./configure --quiet)
    sed -i 's/^link_all_deplibs=no/link_all_deplibs=unknown/' tree/libtool
}

test_what_libtool_drops_describes_and_passes_on() {
    mkdir tree
    echo 'int low(void) { return 0; }' >tree/low.c
    echo 'int low(void); int mid(void) { return low(); }' >tree/mid.c
    echo 'int mid(void); int top(void) { return mid(); }' >tree/top.c
    echo 'int table;' >tree/table.c
    echo 'extern int table; int top(void), low(void); int main(void) { return top() + low() + table; }' >tree/app.c
    libtool_tree 'lib_LTLIBRARIES = liblow.la libmid.la libtop.la' 'liblow_la_SOURCES = low.c' \
        'liblow_la_LIBADD = MISSPELLED_LIBS' 'liblow_la_LDFLAGS = --export-dynamic' 'liblow_la_DEPENDENCIES =' \
        'libmid_la_SOURCES = mid.c' 'libmid_la_LIBADD = liblow.la' \
        'libtop_la_SOURCES = top.c' 'libtop_la_LIBADD = libmid.la' \
        'noinst_LTLIBRARIES = libdata.la' 'libdata_la_SOURCES =' 'libdata_la_LIBADD = data.lo' \
        'data.lo: ; $(CC) -fPIC -c table.c -o table.bin && printf "# Generated by libtool\npic_object=table.bin\nnon_pic_object=none\n" >$@' \
        'bin_PROGRAMS = app' 'app_LDADD = libtop.la libdata.la' 'TESTS = app'
    probe predict --all tree
    expect_clean
    make -C tree
}

test_a_library_is_tried_where_a_folder_is_a_symlink_to_its_own() {
    mkdir tree
    echo 'int low(void) { return 0; }' >tree/low.c
    echo 'int low(void); int main(void) { return low(); }' >tree/app.c
    mkdir tree/part
    ln -s .. tree/part/top
    libtool_tree 'lib_LTLIBRARIES = liblow.la' 'liblow_la_SOURCES = low.c' \
        'bin_PROGRAMS = app' 'app_LDADD = liblow.la'
    probe predict --all tree
    expect_clean
}

test_a_library_in_the_folder_of_plugins_cannot_count_on_its_neighbour() {
    mkdir tree
    echo 'int verbs(void) { return 0; }' >tree/verbs.c
    echo 'int verbs(void); int start(void) { return verbs(); }' >tree/connect.c
    libtool_tree 'pkglib_LTLIBRARIES = libverbs.la libconnect.la' 'libverbs_la_SOURCES = verbs.c' \
        'libconnect_la_SOURCES = connect.c'
    probe predict tree
    expect_errors missing-library
    expect_finding symbol=verbs fix=libconnect_la_LIBADD
}

run_tests
