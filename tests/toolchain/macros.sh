#!/usr/bin/env bash
# The macros, as a maintainer uses them.
# shellcheck source=tests/toolchain/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

write_toolkit() { toolkit .; }

test_the_mpi_program_in_the_macro_is_that_in_probes() {
    sed -n '/^m4_define(\[_AX_CUDA_MPI_PROGRAM\]/,$p' "$TOP/m4/ax_check_cuda_mpi.m4" | sed '1d; $d' |
        diff - "$TOP/probes/mpi.c"
}

write_consumer() {
    # shellcheck disable=SC2016 # configure expands them
    project 'before="$CC|$CPPFLAGS|$CFLAGS|$LDFLAGS|$LIBS|${with_cuda-unset}"' \
        'AX_CHECK_CUDA_LINK([12.2], [echo yes >answer], [echo no >answer])' \
        'test "$before" = "$CC|$CPPFLAGS|$CFLAGS|$LDFLAGS|$LIBS|${with_cuda-unset}" || exit 9'
}

use_consumer() {
    SCRIPT=$(shared consumer write_consumer)/configure
    STAND_IN=$(shared toolkit write_toolkit)
    hide_installed
}

expect_answer() {
    expect_status 0
    expect_equal "$(<answer)" "$1"
}

test_on_and_off_without_a_leak() {
    use_consumer
    CUDA_ROOT=$STAND_IN configure
    expect_answer yes
    expect_equal "$(substituted CUDA_RELEASE)" 12.4
    grep -q 'define HAVE_CUDA 1' config.log
    expect_equal "$(echo conftest*)" "conftest*"
    CUDA_ROOT=$STAND_IN configure --without-cuda
    expect_answer no
    expect_equal "$(substituted CUDA_LIBS)$(grep -c 'define HAVE_CUDA' config.log)" 0
}

test_what_was_asked_for_stops_and_what_was_not_warns() {
    use_consumer
    toolkit old 11080
    CUDA_HOME=$STAND_IN configure --with-cuda=absent
    expect_status 1
    expect_output "absent, named by --with-cuda, is not a directory"
    configure --with-cuda=old
    expect_status 1
    expect_output "is CUDA 11.8, and 12.2 or later is needed"
    CONDA_PREFIX=$STAND_IN configure CUDA_HOME=old
    expect_answer no
    expect_output "building without CUDA"
}

test_the_search_passes_over_one_that_is_too_old() {
    use_consumer
    toolkit old 11080
    NVHPC_ROOT=$PWD/old CONDA_PREFIX=$STAND_IN configure
    expect_answer yes
    expect_equal "$(substituted CUDA_HOME)" "$STAND_IN"
}

test_the_cache_follows_the_toolkit() {
    use_consumer
    toolkit old 11080
    configure -C --with-cuda="$STAND_IN"
    configure -C --with-cuda="$STAND_IN"
    expect_answer yes
    expect_output "CUDA runtime... (cached) yes"
    configure -C --with-cuda=old
    expect_status 1
}

test_the_users_own_flags_need_no_toolkit() {
    use_consumer
    configure --with-cuda CUDA_CPPFLAGS="-I$STAND_IN/include" \
        CUDA_LIBS="$STAND_IN/lib64/libcudart.so -Wl,-rpath,$STAND_IN/lib64"
    expect_answer yes
    expect_equal "$(substituted CUDA_LDFLAGS)" ""
}

write_driver_consumer() {
    project 'AX_CHECK_CUDA_DRIVER([12.2], [echo yes >answer], [echo no >answer])'
}

test_the_driver_api_needs_only_its_header_and_stub() {
    SCRIPT=$(shared driver-consumer write_driver_consumer)/configure
    hide_installed
    toolkit kit
    rm kit/include/cuda_runtime_api.h kit/lib64/libcudart*
    configure --with-cuda=kit
    expect_answer yes
    expect_equal "$(substituted CUDA_CPPFLAGS) $(substituted CUDA_DRIVER_LIBS) $(substituted CUDA_RELEASE)" \
        "-I$PWD/kit/include -L$PWD/kit/lib64/stubs -lcuda 12.4"
    grep -q 'define HAVE_CUDA_DRIVER 1' config.log
    toolkit old 11080
    configure CUDA_HOME=old
    expect_answer no
    expect_equal "$(substituted CUDA_CPPFLAGS)$(substituted CUDA_DRIVER_LIBS)" ""
    : >kit/lib64/stubs/libcuda.so
    configure --with-cuda=kit
    expect_status 1
    expect_output "undefined reference to \`cuInit'"
}

test_the_driver_api_outlasts_a_failed_check_for_the_runtime() {
    project AX_CHECK_CUDA_LINK AX_CHECK_CUDA_DRIVER AX_CHECK_CUDA_LINK
    hide_installed
    toolkit kit
    rm kit/lib64/libcudart*
    configure CUDA_HOME=kit CUDA_CPPFLAGS="-Ikit/include -DOWN"
    expect_status 0
    expect_equal "$(substituted CUDA_CPPFLAGS):$(substituted CUDA_LIBS)" "-Ikit/include -DOWN:"
    expect_equal "$(grep -o 'define HAVE_CUDA[A-Z_]*' config.log)" "define HAVE_CUDA_DRIVER"
}

test_components() {
    mkdir source build
    cd source
    printf '#include "config.h"\n#if HAVE_CUDA\nint hook(void);\n%s\n#endif\n' \
        'int relay(void) { return hook(); }' >relay.c
    printf '#include <cuda.h>\n#include <math.h>\ndouble x;\n%s\n' \
        'int hook(void) { return cuInit(cbrt(x)); }' >hook.c
    echo 'not C' >broken.c
    project 'AC_CONFIG_HEADERS([include/config.h])' \
        'AX_CHECK_CUDA_COMPONENT([pml-whole], [relay.c hook.c], [-lm], [echo whole >>kept])' \
        'AX_CHECK_CUDA_COMPONENT([partial], [relay.c], [], [echo partial >>kept])' \
        'AX_CHECK_CUDA_COMPONENT([broken], [broken.c], [], [], [echo broken >>dropped])'
    mkdir include
    touch include/config.h.in
    cd ../build
    SCRIPT=../source/configure configure --with-cuda="$(shared toolkit write_toolkit)" CUDA_PROBE=no \
        CFLAGS='-O2 -flto -ffunction-sections' LDFLAGS=-Wl,--gc-sections
    expect_status 0
    expect_equal "$(cat kept dropped | xargs)" "whole broken"
    grep -qx '  hook' "$OUT"
    expect_output "component broken does not compile"
}

test_autoconf_2_69_with_nested_calls() {
    needs autoconf2.69
    echo 'int x;' >x.c
    AUTOCONF=autoconf2.69 project 'AX_CHECK_CUDA_LINK([], [AX_CHECK_CUDA_MPI([], [], [echo 1 >>ran])])' \
        'AX_CHECK_CUDA_COMPONENT([x], [x.c], [], [echo 2 >>ran])' \
        'AX_CHECK_CUDA_LINK([99.0], [], [echo 3 >>ran])' 'AX_CUDA_ARCHITECTURES([80, 90])' \
        'AX_CHECK_CUDA_DRIVER([], [echo 4 >>ran])'
    hide_installed
    configure CUDA_HOME="$(shared toolkit write_toolkit)"
    expect_status 0
    expect_equal "$(xargs <ran)" "1 2 3 4"
    grep -q 'define HAVE_CUDA 1' config.log
}

# stand_in_probe RESULT: a cuda-probe in bin/ that comes to it.
stand_in_probe() {
    mkdir -p bin
    cat >bin/cuda-probe <<END
#!/bin/sh
test -f written && echo run >>runs
echo $1 >"\${2#--save-result=}"
echo "the advice"
END
    chmod +x bin/cuda-probe
}

# expect_advice STATUS ARGUMENT...: configure ends so, and the advice of one run is its last line.
expect_advice() {
    rm -f runs written
    configure "${@:2}"
    expect_status "$1"
    expect_equal "$(tail -n 1 "$OUT") $(<runs)" "the advice run"
}

test_predict_stops_only_if_named_and_proved() {
    needs autoconf
    printf '%s\n' 'AC_INIT([x], [1])' AX_CUDA_PROBE_PREDICT AX_CUDA_PROBE_PREDICT \
        'AC_CONFIG_FILES([written])' AC_OUTPUT >configure.ac
    cp "$TOP/m4/ax_check_cuda_link.m4" aclocal.m4
    touch written.in
    autoconf
    hide_installed
    stand_in_probe build-fails
    PATH=$PWD/bin:$PATH expect_advice 0
    expect_advice 1 CUDA_PROBE=bin/cuda-probe
    rm runs
    PATH=$PWD/bin:$PATH configure CUDA_PROBE=no
    configure CUDA_PROBE=bin/cuda-probe --no-create
    ./config.status
    [[ ! -e runs ]]
    stand_in_probe errors
    expect_advice 0 CUDA_PROBE=bin/cuda-probe
    stand_in_probe warnings
    expect_advice 0 CUDA_PROBE=bin/cuda-probe
    stand_in_probe incomplete
    expect_advice 0 CUDA_PROBE=bin/cuda-probe
}

test_the_result_as_one_word() {
    run predict --save-result=result "$TOP/examples/tiny-mpi"
    expect_equal "$(<result)" errors
    run link --save-result=result -- gcc -lno_such_library
    expect_equal "$(<result)" build-fails
    CUDA_HOME=$(shared toolkit write_toolkit) MPICC='' run toolchain --save-result=result
    expect_equal "$(<result)" clean
}

test_the_real_predict_stops_configure() {
    needs autoreconf
    printf '%s\n' 'AC_INIT([x], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC AX_CHECK_CUDA_LINK \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    printf 'bin_PROGRAMS = app\napp_SOURCES = app.c\n' >Makefile.am
    printf '#if HAVE_CUDA\nint start_cuda(void);\n#endif\nint main(void)\n{\n%b\n}\n' \
        '#if HAVE_CUDA\n    return start_cuda();\n#endif' >app.c
    echo 'int start_cuda(void) { return 0; }' >app_cuda.c
    ACLOCAL_PATH=$TOP/m4 autoreconf -i
    configure --with-cuda="$(shared toolkit write_toolkit)" CUDA_PROBE="$CUDA_PROBE"
    expect_status 1
    expect_output app_cuda.c
}

run_tests
