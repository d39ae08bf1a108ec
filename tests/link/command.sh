#!/usr/bin/env bash
# What `link` promises about the command that it stands in for.
. "$(dirname "$0")/common.sh"

unlinked_library() {
    library "${1:-lib}/libpart.a" 'int part(void) { return 0; }'
    caller part
}

test_a_good_link_prints_nothing() {
    unlinked_library
    run link -- gcc main.o lib/libpart.a -o app
    expect_status 0
    [[ ! -s $OUT && ! -s $ERR ]] || fail 'it printed something'
    ./app
}

test_a_good_link_has_an_empty_json_report_apart_from_its_own_output() {
    unlinked_library
    link gcc main.o lib/libpart.a -Wl,--trace -o app
    expect_clean
    expect_unmended
    expect_stderr main.o
}

test_any_other_command_keeps_its_streams_and_status() {
    STATUS=0
    "$CUDA_PROBE" link -- sh -c 'cat; echo aside >&2; exit 42' <<<piped >"$OUT" 2>"$ERR" || STATUS=$?
    expect_status 42
    [[ $(<"$OUT") == piped && $(<"$ERR") == aside ]] || fail 'the streams changed'
}

test_a_compile_error_gets_no_comment() {
    echo 'int main(void) { return undeclared; }' >main.c
    gcc main.c -o app 2>expected || true
    run link -- gcc main.c -o app
    expect_status 1
    cmp expected "$ERR"
}

test_a_failure_that_no_rule_explains_is_not_called_clean() {
    object main.c 'int main(void) { return 0; }'
    link gcc main.o -o absent/app
    expect_status 3
    expect_json '.findings == [] and (.unchecked | length == 1 and (.[0].why | contains("absent/app")))'
}

test_a_damaged_input_is_named() {
    unlinked_library
    head -c 200 main.o >cut.o
    link gcc cut.o -o app
    expect_errors damaged-file
    expect_finding says=cut.o
}

test_the_diagnosis_follows_the_linkers_message_on_standard_error() {
    unlinked_library
    run link -- gcc main.o -o app
    expect_status 1
    [[ ! -s $OUT ]] || fail 'it wrote to standard output'
    expect_stderr "undefined reference to \`part'"
    [[ $(tail -n 1 "$ERR") == '  gcc main.o -Llib -lpart -o app' ]] || fail 'the command is not last'
}

test_a_missing_command_is_refused() {
    run link
    expect_refusal 'no command'
    run link -- ./no-such-compiler main.o
    expect_refusal 'cannot run ./no-such-compiler'
}

test_trials_write_nothing_here_and_leave_nothing_behind() {
    unlinked_library
    mkdir "$WORK.tmp"
    TMPDIR=$WORK.tmp link gcc main.o -Wl,-Map,app.map -oapp
    expect_json '.mended_command != null'
    [[ ! -e app && -z $(ls "$WORK.tmp") ]] || fail 'a trial left files'
    ! grep -q libpart app.map || fail 'a trial rewrote the map'
}

test_an_unwritable_scratch_folder_costs_only_the_mended_command() {
    unlinked_library
    TMPDIR=/nonexistent link gcc main.o -o app
    expect_errors missing-library
    expect_unmended
    expect_json 'any(.unchecked[]; .why | contains("TMPDIR"))'
}

test_odd_paths_stay_text() {
    # shellcheck disable=SC2016 # must not be expanded, by anyone
    unlinked_library 'my $(touch ran) "libs"'
    mv main.o 'the main.o'
    link gcc 'the main.o' -o app
    expect_errors missing-library
    expect_mended app
    [[ ! -e ran ]] || fail 'a path was run'
}

test_nested_response_files_with_crlf_and_a_linker_script() {
    library 'my libs/libpart.a' 'int base(void); int part(void) { return base(); }'
    library deep/libbase.so 'int base(void) { return 0; }'
    echo 'INPUT ( libpart.a AS_NEEDED ( -lm ) )' >'my libs/libwhole.so'
    caller part
    printf '"-Lmy libs"\r\n-l whole\r\n' >libs.rsp
    printf 'main.o @libs.rsp\r\n-o app\r\n' >all.rsp
    link gcc @all.rsp
    expect_errors missing-library
    expect_finding symbol=base says=libpart.a
    expect_mended app
}

test_a_response_file_that_includes_itself() {
    echo '@loop.rsp @loop.rsp' >loop.rsp
    run link -- gcc @loop.rsp -o app
    expect_status 1
}

test_launchers_clang_and_the_bare_linker() {
    needs clang
    unlinked_library
    link env CCACHE_DISABLE=1 clang main.o -o app
    expect_errors missing-library
    expect_mended app
    link ld -shared --no-undefined main.o -o libmain.so
    expect_errors missing-library
    expect_mended libmain.so
}

test_an_mpi_wrapper_counts_its_own_libraries() {
    needs mpicc
    caller MPI_Initialised
    link mpicc main.o -o app
    expect_errors undefined-symbol
    expect_finding fix=MPI_Initialized
}

test_an_unknown_program_is_run_only_once() {
    unlinked_library
    printf '#!/bin/sh\necho run >>runs\nexec gcc "$@"\n' >my-linker
    chmod +x my-linker
    link ./my-linker main.o -o app
    expect_errors missing-library
    expect_unmended
    [[ $(<runs) == run ]] || fail 'it was run again'
}

test_a_translated_message() {
    unlinked_library
    cat >translating-gcc <<'END'
#!/bin/sh
[ "$LC_ALL" = C ] && exec gcc "$@"
echo 'main.o: Nicht definierter Verweis auf »part«' >&2
exit 1
END
    chmod +x translating-gcc
    LC_ALL=POSIX link ./translating-gcc main.o -o app
    expect_errors missing-library
}

test_the_search_stays_inside_the_project() {
    library stranger/libpart.a 'int part(void) { return 0; }'
    mkdir project && cd project
    caller part
    link gcc main.o -o app
    expect_errors undefined-symbol
}

test_colour_codes_do_not_hide_a_message() {
    echo 'int main(void) { return 0; }' >main.c
    gcc -c main.c
    probe link -- gcc -fdiagnostics-color=always main.o -o app -bogus
    expect_errors bad-flag
    expect_json 'tostring | contains("u001b") | not'
}

run_tests
