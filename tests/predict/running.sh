#!/usr/bin/env bash
# How predict runs make and the compilers: generated files, failures, and leaving no trace.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

test_generated_headers_and_sources_are_made_in_the_scratch_folder() {
    healthy plugins
    change tree/mpi "s/request.c/&\nnodist_libtinympi_la_SOURCES = table.c/
        \$a table.c:\n\tfor n in pin; do echo \"int tiny_\$\$n(void) { return 0; }\"; done >\$@\n\techo >>request.c
        \$a all-local: gpu.h\ngpu.h:\n\techo 'int tiny_pin(void);' >\$(abs_builddir)/\$@"
    under_cuda "$SELF/btl_self.c" '#include "../../../mpi/gpu.h"' 'tiny_pin()'
    listing tree >before
    probe predict tree
    expect_clean
    listing tree | cmp - before
}

test_a_generated_source_in_a_folder_that_make_has_yet_to_create() {
    healthy plugins
    change tree/mpi "s/request.c/&\nAUTOMAKE_OPTIONS = subdir-objects\nnodist_libtinympi_la_SOURCES = made\/table.c/
        \$a made/table.c:\n\techo 'int tiny_pin;' >\$@"
    rm -rf tree/mpi/made
    probe predict --all tree
    expect_clean
    [[ ! -e tree/mpi/made ]]
}

test_stale_time_stamps_and_eager_recipes_write_nothing() {
    healthy static
    change tree/tools "\$a all-local:\n\t+date >\$(abs_srcdir)/ran\n\t+date >config.note"
    touch tree/tools/config.note
    touch -d tomorrow tree/mpi/Makefile.am
    listing tree >before
    probe predict --all tree
    expect_clean
    listing tree | cmp - before
}

test_a_library_that_is_a_symlink_made_by_make_is_followed() {
    healthy static
    change "$COMMON" "s/^lib_LTLIBRARIES.*/noinst_LTLIBRARIES = libinner.la/; s/^libmca_common_cuda_la/libinner_la/
        \$a all-local:\n\t\$(LN_S) libinner.la libmca_common_cuda.la"
    probe predict tree
    expect_clean
}

test_a_compiler_error_is_named_and_never_clean() {
    healthy static
    echo 'this is no C' >>"$EAGER/pml_eager_cuda.c"
    probe predict tree
    expect_errors compile-error
    expect_finding file=mca/pml/eager/pml_eager_cuda.c says='unknown type name'
    expect_flags --enable-mca-no-build=pml-eager
    expect_json 'all(.. | strings; test("cuda-probe[.]") | not)'
}

test_a_failing_make_is_named() {
    healthy static
    echo "\$(error the site's settings are missing)" >>"$EAGER/Makefile"
    probe predict tree
    expect_status 3
    expect_json 'any(.unchecked[]; .why | contains("settings are missing"))'
    MAKE=no-such-make run predict tree
    expect_refusal 'cannot run no-such-make'
}

test_a_listed_source_that_does_not_exist_is_named() {
    healthy static
    rm "$SELF/btl_self.c"
    probe predict tree
    expect_status 3
    expect_output btl_self
}

test_an_unwritable_scratch_folder_is_refused() {
    healthy static
    TMPDIR=$PWD/absent run predict tree
    expect_refusal TMPDIR
}

# Makes the tree's compiler hang, in a process that pgrep knows by $SLEEPER.
hanging_compiler() {
    SLEEPER="sleep 600.$BASHPID"
    printf '#!/bin/sh\ncase "$*" in *" -c "*) %s & wait;; esac\nexec gcc "$@"\n' "$SLEEPER" >slowcc
    chmod +x slowcc
    find tree -name Makefile -exec sed -i "s|^CC = .*|CC = $PWD/slowcc|" {} +
    mkdir scratch
}

expect_nothing_left() {
    [[ -z $(ls -A scratch) ]] || fail "scratch files are left"
    ! pgrep -fx "$SLEEPER" || fail "a child process is left"
}

test_an_interrupt_leaves_no_process_and_no_file() {
    needs pgrep
    healthy static
    hanging_compiler
    # A background job ignores SIGINT, and so does all that it starts: perhaps these tests.
    env --default-signal=INT true || skip "no env --default-signal"
    env --default-signal=INT TMPDIR="$PWD/scratch" "$CUDA_PROBE" predict --jobs=1 tree &
    until pgrep -fx "$SLEEPER"; do kill -0 $! && sleep 0.05; done
    kill -INT $!
    STATUS=0
    wait $! || STATUS=$?
    expect_status 130
    expect_nothing_left
}

test_a_hanging_compiler_is_given_up() {
    needs pgrep
    healthy static
    hanging_compiler
    TMPDIR=$PWD/scratch probe predict --timeout=4 --jobs=8 tree
    expect_status 3
    expect_output 'did not finish within 4 s'
    expect_nothing_left
}

test_a_terminal_gets_progress() {
    needs script
    healthy static
    hanging_compiler
    TERM=xterm script -qec "$(printf %q "$CUDA_PROBE") predict --timeout=3 --jobs=8 tree" /dev/null >"$OUT" || true
    expect_output compiling
}

test_a_folder_with_an_awkward_name_stays_text() {
    healthy static
    break_staged
    local name="my \$(touch pwned) 'tree'"
    mv tree "$name"
    probe predict "$name"
    expect_errors missing-object
    [[ -z $(find . -name pwned) ]]
}

run_tests
