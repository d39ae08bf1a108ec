#!/usr/bin/env bash
# How predict runs make and the compilers: generated files, failures, and leaving no trace.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

test_generated_headers_and_sources_are_made_in_the_view() {
    healthy plugins
    change tree/mpi "s/request.c/&\nnodist_libtinympi_la_SOURCES = table.c/
        \$a table.c:\n\tfor n in pin; do echo \"int tiny_\$\$n(void) { return 0; }\"; done >\$@\n\techo >>request.c
        \$a BUILT_SOURCES = gpu.h\ngpu.h:\n\techo 'int tiny_pin(void);' >\$(CURDIR)/\$@"
    under_cuda tree/mpi/progress.c '#include "gpu.h"' 'tiny_pin()'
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
    touch tree/mpi/Makefile.am
    listing tree >before
    probe predict --all tree
    expect_clean
    listing tree | cmp - before
}

test_a_host_that_does_not_compile_is_not_held_against_its_plugins() {
    healthy plugins
    echo 'this is no C' >>tree/mpi/progress.c
    probe predict tree
    expect_errors compile-error
    expect_flags
    break_staged
    probe predict tree
    expect_errors compile-error missing-object
    expect_flags --enable-mca-no-build=pml-staged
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
    expect_status 1
    expect_finding cause=step-failed 'says=settings are missing'
    MAKE=no-such-make run predict tree
    expect_refusal 'cannot run no-such-make'
}

test_a_listed_source_that_does_not_exist_is_named() {
    healthy static
    rm "$SELF/btl_self.c"
    probe predict tree
    expect_status 1
    expect_output btl_self
}

test_an_unwritable_scratch_folder_is_refused() {
    healthy static
    TMPDIR=$PWD/absent run predict tree
    expect_refusal TMPDIR
}

test_a_folder_with_an_awkward_name_stays_text() {
    two_units 'main: main.o'
    local name="my \$(touch pwned) 'tree'"
    mv tree "$name"
    probe predict "$name"
    expect_errors missing-object
    [[ -z $(find . -name pwned) ]]
}

run_tests
