#!/usr/bin/env bash
# One fault gets one cause, whichever command meets it. The fault is always in libuser.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

write_tree() {
    printf '%s\n' 'AC_INIT([x], [1])' 'AM_INIT_AUTOMAKE([foreign no-dependencies])' AC_PROG_CC \
        AC_PROG_CXX 'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    # shellcheck disable=SC2016 # make's and the loader's variables
    printf '%s\n' 'noinst_PROGRAMS = libcore.so libuser.so app' 'AM_CFLAGS = -fPIC' \
        'AM_CXXFLAGS = -fPIC' 'AM_LDFLAGS = -L. -Wl,-rpath,\$$ORIGIN' \
        'libcore_so_SOURCES = core.c more.cpp' 'libcore_so_LDFLAGS = -shared' \
        'libuser_so_SOURCES = user.c' 'libuser_so_LDFLAGS = $(AM_LDFLAGS) -shared' \
        'libuser_so_LDADD = libcore.so' 'app_SOURCES = app.c' 'app_LDADD = libuser.so' >Makefile.am
    echo 'int core(void) { return 0; }' >core.c
    echo 'int more;' >more.cpp
    echo 'int use(void); int main(void) { return use(); }' >app.c
    autoreconf --install
    ./configure
    rm -r autom4te.cache
}

# calls NAME: a configured tree here, whose libuser needs NAME.
calls() {
    needs autoreconf make g++
    cp -a "$(shared tree write_tree)/." .
    echo "int core(void), $1(int); int use(void) { return core() + $1(core()); }" >user.c
    SYMBOL=$1
}

expect_cause() {
    expect_errors "$1"
    expect_finding "cause=$1" "symbol=$SYMBOL"
}

# agree_on CAUSE COMMAND...: make fails, and each of these commands says why.
agree_on() {
    local command
    probe predict
    expect_cause "$1"
    if make >log 2>&1; then fail "make succeeds"; fi
    for command in "${@:2}"; do
        case $command in
        link) probe link -- gcc app.o libuser.so -o app ;;
        explain) probe explain log ;;
        audit) gcc app.o -L. -luser -Wl,--allow-shlib-undefined,-rpath,"$PWD" -o app && probe audit app ;;
        esac
        expect_cause "$1"
    done
}

# Neither a log nor an installed file tells of a source that was never built.
test_a_source_left_out() {
    calls tune
    echo 'int tune(int x) { return x; }' >tune.c
    agree_on missing-object link
}

test_a_library_left_out() {
    calls MPI_Barrier
    agree_on missing-library link explain audit
}

test_a_runtime_left_out() {
    calls _gfortran_stop_numeric
    agree_on missing-runtime link explain audit
}

test_a_definition_with_a_cxx_name() {
    calls tune
    echo 'int tune(int x) { return x; }' >more.cpp
    agree_on c-linkage link explain audit
}

test_a_definition_with_a_fortran_name() {
    calls tune
    echo 'int tune_(int *x) { return *x; }' >>core.c
    agree_on fortran-name link explain audit
}

test_a_hidden_definition() {
    calls tune
    echo '__attribute__((visibility("hidden"))) int tune(int x) { return x; }' >>core.c
    agree_on hidden-symbol link explain audit
}

test_a_function_that_cuda_has_removed() {
    calls cudaBindTexture
    agree_on removed-api link explain audit
}

test_a_name_that_is_nowhere() {
    calls xyzzy_plugh
    agree_on undefined-symbol link explain audit
}

run_tests
