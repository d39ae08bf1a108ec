#!/usr/bin/env bash
# A configure step that the user has run: predict in its folder, and build around it.
# shellcheck disable=SC2016,SC2119 # the dollars are for configure; the helpers need no arguments
# shellcheck source=tests/configure/lib.sh
. "$(dirname "$0")/lib.sh"

test_configure_has_failed_here() {
    stopping_tree
    probe build -- sh -c 'cd tree && ./configure --quiet "$0"' --with-cuda="$KIT"
    expect_errors search-path
    probe predict tree
    expect_errors search-path
    expect_finding file=config.log fails_at=configure certainty=proved
    expect_flags "--with-cuda-libdir=$STUBS"
}

test_a_routine_test_before_the_error_is_not_its_cause() {
    autoconf_tree 'AC_CHECK_FUNCS([only_on_another_system])' 'AC_CHECK_HEADERS([sys/elsewhere.h])' \
        'test -f licence || AC_MSG_ERROR([the licence file is not there])'
    ! configure_tree || fail "it passed"
    probe predict tree
    expect_errors step-failed
    expect_json 'tostring | test("elsewhere|another_system") | not'
}

test_the_deciding_test_need_not_be_the_last() {
    use_toolkit
    autoconf_tree 'AC_CHECK_LIB([cuda], [cuInit], [], [found=no])' 'AC_CHECK_HEADERS([gdrapi.h stdio.h])' \
        'test "$found" = no && AC_MSG_ERROR([CUDA packages cannot be found])'
    ! configure_tree --with-cuda="$KIT" || fail "it passed"
    probe predict tree
    expect_finding cause=search-path says=-lcuda
}

# sub_package: the present ./tree becomes tree/part.
sub_package() {
    mv tree part
    autoconf_tree 'AC_CONFIG_SUBDIRS([part])'
    mv part tree/
    touch tree/install-sh
}

test_a_sub_package_stops() {
    stopping_tree
    sub_package
    ! configure_tree --with-cuda="$KIT" || fail "it passed"
    probe build -- tree/configure --with-cuda="$KIT"
    expect_finding cause=search-path file=part/config.log
}

test_a_sub_package_drops_cuda() {
    dropping_tree
    sub_package
    configure_tree --with-cuda="$KIT"
    probe predict tree
    expect_errors feature-dropped
    expect_finding file=part/config.log
}

test_a_feature_is_dropped_only_if_it_was_asked_for_and_is_off() {
    dropping_tree
    configure_tree
    probe predict tree
    expect_clean
    configure_tree --with-cuda="$KIT" --with-cuda-libdir="$STUBS"
    probe predict tree
    expect_status 0
    configure_tree --with-cuda="$KIT"
    probe predict tree
    expect_errors feature-dropped
    expect_finding says=-lcuda
    expect_flags "--with-cuda-libdir=$STUBS"
}

test_each_package_of_the_stack() {
    autoconf_tree 'AC_DEFINE([RELAY_HAVE_GDR_COPY], [0])' 'AC_DEFINE([RELAY_UCX_SUPPORT], [0])' \
        'AC_DEFINE([USING_INTERNAL_PMIX], [0])' 'AC_DEFINE([HAVE_HWLOC], [1])' \
        'AC_ARG_WITH([pmix], [])' 'AC_ARG_WITH([hwloc], [])' 'AC_ARG_WITH([ucc], [])' \
        'AC_CHECK_HEADER([ucc/api/ucc.h], [found=yes])'
    [[ ! -e /usr/include/ucc ]] || skip "UCC is installed"
    configure_tree --with-gdrcopy --with-ucx --with-pmix --with-hwloc --with-ucc --with-nccl --without-verbs
    probe predict tree
    expect_errors feature-dropped
    expect_json '[.findings[].message | split(" ")[0]] | sort == ["GDRCopy", "NCCL", "UCC", "UCX"]'
}

test_another_option_turns_it_on() {
    autoconf_tree 'AC_ARG_ENABLE([cuda], [], [AC_DEFINE([HAVE_CUDA], [1])])'
    configure_tree --with-cuda
    probe predict tree
    expect_flags --enable-cuda
}

test_a_failed_configure_leaves_the_one_before() {
    stopping_tree 'test -z "$BREAK" || AC_MSG_ERROR([broken])'
    configure_tree
    ! configure_tree BREAK=yes || fail "it passed"
    probe predict tree
    expect_status 0
    expect_finding severity=warning says=broken
    ! configure_tree --with-cuda="$KIT" || fail "it passed"
    probe predict tree
    expect_errors search-path
}

test_other_arguments_are_never_ignored() {
    dropping_tree
    configure_tree --prefix=/opt/relay
    probe predict tree -- --prefix=/opt/relay relay
    expect_clean
    run predict tree -- --with-cuda="$KIT"
    expect_refusal --configure
    run predict tree -- --prefix=/opt/other
    expect_refusal --prefix=/opt/other
}

unconfigured_tree() {
    mkdir -p tree
    printf '%s\n' 'AC_INIT([relay], [1])' 'AC_ARG_WITH([cuda-libdir], [where libcuda is])' >tree/configure.ac
    printf '%s\n' 'bin_PROGRAMS = relay' 'relay_SOURCES = relay.c' >tree/Makefile.am
    printf '%s\n' '#ifdef HAVE_CUDA' '#include <cuda.h>' '#include <frob.h>' '#endif' \
        'int main(void) { return 0; }' >tree/relay.c
}

test_named_folders_are_checked_before_configure() {
    unconfigured_tree
    mkdir -p ucx/include/ucp/api ucx/lib
    probe predict tree -- --with-ucx=/nowhere
    expect_finding severity=error cause=not-installed 'says=/nowhere does not exist'
    probe predict tree -- --with-ucx="$PWD/ucx"
    expect_finding severity=error 'says=has no ucp/api/ucp.h'
    touch ucx/include/ucp/api/ucp.h
    probe predict tree -- --with-ucx="$PWD/ucx"
    expect_finding severity=error 'says=has no libucp.so'
    touch ucx/lib/libucp.so
    probe predict tree -- --with-ucx=/nowhere --with-ucx="$PWD/ucx" --with-unitdir=/nowhere --with-pmix=internal
    expect_clean
    probe predict tree -- --with-frob=/nowhere
    expect_errors not-installed
}

test_the_stub_is_foreseen_before_configure() {
    use_toolkit
    unconfigured_tree
    probe predict tree -- --with-cuda="$KIT"
    expect_status 0
    expect_finding severity=warning "fix=--with-cuda-libdir=$STUBS"
    probe predict tree -- --with-cuda="$KIT" --with-cuda-libdir="$STUBS"
    expect_clean
}

run_tests
