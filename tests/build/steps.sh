#!/usr/bin/env bash
# Which failed steps `build` reports, and what it says of them.
# shellcheck disable=SC2016 # the wrapped shell expands them
. "$(dirname "$0")/common.sh"

test_a_silent_build_with_absolute_compilers_and_no_environment() {
    write_sources
    mkdir sub
    script "cd sub && env -i PATH=/usr/bin:/bin $(command -v gcc) -c ../main.c && gcc main.o ../solve.c -o app"
    expect_errors missing-object
    expect_finding symbol=reduce 'when=linking app in sub'
}

test_each_fault_is_reported_once_when_make_keeps_going() {
    write_sources
    echo 'double cos(double); int main(int n, char **v) { return cos(n); }' >wave.c
    makefile 'all: one two wave' 'one two: main.o solve.o' '    @gcc $^ -o $@'
    script 'make -k -j3; make -k -j3'
    expect_errors missing-object missing-library
    expect_json '.findings | length == 2'
    expect_finding symbol=reduce
    expect_json '.findings[0].affected[0] | startswith("linking")'
}

test_a_step_is_run_again_in_its_own_environment() {
    write_sources
    mkdir libs
    gcc -c solve.c && ar rc libs/libsolve.a solve.o
    script 'LIBRARY_PATH=$PWD/libs gcc main.c -lsolve -o app'
    expect_errors missing-object
    expect_finding symbol=reduce
}

test_a_folder_that_the_build_removes_on_its_way_out() {
    write_sources
    script 'mkdir work && cp *.c work && cd work && gcc main.c solve.c -o app; cd ..; rm -r work; exit 1'
    expect_errors missing-object
}

test_a_step_started_by_a_thread() {
    needs python3
    write_sources
    build python3 -c 'import concurrent.futures as f, subprocess as s
f.ThreadPoolExecutor().submit(s.check_call, ["gcc", "main.c", "solve.c"]).result()'
    expect_errors missing-object
}

test_tests_of_what_works_are_no_faults() {
    write_sources
    cp main.c conftest.c
    script 'gcc conftest.c -o conftest; gcc main.c -labsent -o try 2>/dev/null
        sh -c "gcc main.c -o other 2>>config.log; true"
        cp main.c check.c; gcc check.c -o check; rm check.c
        gcc main.c solve.c -o app || gcc main.c solve.c reduce.c -o app'
    expect_clean
}

test_a_failure_that_the_build_passes_over_is_a_warning() {
    write_sources
    makefile 'all:' '    -gcc main.c solve.c -o optional'
    build make
    expect_status 0
    expect_finding severity=warning cause=missing-object 'says=went on without'
}

test_a_pipe_does_not_hide_a_failed_make() {
    write_sources
    makefile 'app:' '    gcc main.c solve.c -o app'
    script 'make 2>&1 | tee log'
    expect_errors missing-object
}

test_a_build_that_logs_to_a_file() {
    write_sources
    script 'gcc main.c solve.c -o app >log 2>&1 || exit'
    expect_errors missing-object
}

test_a_compiler_that_is_killed() {
    printf 'int main(void) { return __builtin_abort(), 0; }' | gcc -xc - -o dying-gcc
    write_sources
    script './dying-gcc -c main.c || exit 1'
    expect_status 3
    expect_json '.unchecked[0] | .what == "compiling main.c" and (.why | contains("signal"))'
}

run_tests
