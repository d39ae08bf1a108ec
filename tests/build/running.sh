#!/usr/bin/env bash
# `build` runs its command as if it were not there.
# shellcheck disable=SC2016 # the wrapped shell expands them
. "$(dirname "$0")/common.sh"

test_the_same_bytes_are_built_in_the_same_environment() {
    write_sources
    makefile 'app: main.o solve.o reduce.o' '    gcc $^ -o $@' '    env | grep -v ^_= | sort >environment'
    make -j2
    mkdir plain && mv app environment ./*.o plain
    build make -j2
    expect_clean
    expect_json '.coverage | startswith("Saw 3 compiles and 1 link")'
    cmp app plain/app
    diff environment plain/environment
}

test_its_streams_pass_through() {
    run build -- sh -c 'cat; echo aside >&2' <<<typed
    expect_status 0
    expect_output typed
    expect_stderr aside
    script 'echo said'
    expect_clean
    expect_stderr said
}

test_a_failure_outside_any_step_is_not_clean() {
    script 'exit 7'
    expect_status 3
    expect_json '.unchecked[0].why | contains("status 7")'
    script 'kill -KILL $$'
    expect_status 3
}

test_a_missing_command_is_refused() {
    run build -- absent-builder
    expect_refusal 'cannot run absent-builder'
    run build
    expect_refusal 'no command to run'
}

test_a_daemon_that_it_leaves_neither_holds_it_up_nor_stays_stopped() {
    mkfifo gate answer
    script '(read -r line <gate; /bin/echo "$line" >answer) >/dev/null 2>&1 &'
    expect_clean
    echo alive >gate
    [[ $(timeout 20 cat answer) == alive ]]
}

test_a_sanitized_program_of_the_build_still_runs() {
    echo 'int main(void) { return 0; }' >main.c
    { gcc -fsanitize=address main.c -o tried && ./tried; } || skip 'no AddressSanitizer'
    script 'gcc -fsanitize=address main.c -o app && ./app'
    expect_status 0
}

test_where_ptrace_is_refused_the_build_runs_and_is_not_clean() {
    needs strace
    strace -f -o /dev/null true || skip 'no ptrace'
    printf '#!/bin/sh\nASAN_OPTIONS=detect_leaks=0 exec strace -f -o /dev/null "%s" "$@"\n' "$CUDA_PROBE" >traced
    chmod +x traced
    CUDA_PROBE=./traced build touch built
    expect_status 3
    expect_json '.unchecked[0].why | contains("ptrace is not permitted")'
    [[ -e built ]]
}

test_a_signal_stops_the_build_and_leaves_nothing_behind() {
    mkdir "$WORK.tmp"
    mkfifo started
    echo 'int absent(void); int main(void) { return absent(); }' >main.c
    makefile 'half:' '    -gcc main.c' '    touch $@; echo $$$$ >started; exec sleep 60'
    local signal probe sleeper status
    for signal in INT TERM; do
        TMPDIR=$WORK.tmp env --default-signal=INT "$CUDA_PROBE" build -- sh -c 'make; touch later' &
        probe=$!
        sleeper=$(<started)
        kill "-$signal" "$probe"
        status=0
        wait "$probe" || status=$?
        [[ $(kill -l "$status") == "$signal" ]] || fail "exit status $status"
        ! grep -q '^State:.[RSTt]' "/proc/$sleeper/status" || fail 'a process is left'
        [[ ! -e half && ! -e later && -z $(ls "$WORK.tmp") ]] || fail 'files are left'
    done
}

run_tests
