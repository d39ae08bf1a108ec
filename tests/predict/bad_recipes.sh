#!/usr/bin/env bash
# A recipe that misbehaves, or a signal, ends predict with a message and leaves nothing behind.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# recipe LINE: a tree that runs it. pgrep knows $(SLEEP) by $SLEEPER.
recipe() {
    needs pgrep
    SLEEPER="sleep 600.$BASHPID"
    two_units "SLEEP = $SLEEPER" 'all: main odd' 'main: main.o half.o' 'odd:' "\t$1"
    mkdir -m a+rwx "$WORK.tmp"
    export TMPDIR=$WORK.tmp
}

expect_nothing_left() {
    [[ -z $(ls -A "$TMPDIR") ]] || fail "scratch files are left"
    ! pgrep -fx "$SLEEPER" || fail "a process is left"
}

test_a_recipe_that_hangs() {
    recipe '$(SLEEP)'
    predict_untouched --timeout=3 tree
    expect_unchecked 'did not finish within 3 s'
    expect_nothing_left
}

test_an_error_beside_a_recipe_that_hangs_is_still_reported() {
    recipe '$(SLEEP)'
    echo 'int other;' >tree/half.c
    predict_untouched --timeout=3 tree
    expect_errors undefined-symbol
    expect_nothing_left
}

test_a_compiler_that_hangs() {
    recipe true
    printf '#!/bin/sh\n%s\n' "$SLEEPER" >slow-gcc
    chmod +x slow-gcc
    predict_untouched --timeout=2 tree -- "CC=$PWD/slow-gcc"
    expect_unchecked 'did not finish within 2 s'
    expect_nothing_left
}

test_a_recipe_that_floods_its_output() {
    recipe yes
    predict_untouched tree
    expect_unchecked '32 MiB'
    expect_nothing_left
}

test_a_recipe_that_waits_for_input() {
    recipe 'read -r answer || true'
    expect_to_build tree
}

test_a_recipe_that_leaves_a_daemon() {
    recipe 'setsid $(SLEEP) &'
    predict_untouched tree
    expect_clean
    expect_finding severity=note 'says=has terminated it'
    expect_nothing_left
}

test_a_recipe_that_makes_a_read_only_folder() {
    recipe 'mkdir -p kept/inner && touch kept/inner/file && chmod 0 kept/inner kept'
    as_ordinary_user
    predict_untouched tree
    expect_clean
    expect_nothing_left
}

test_a_make_that_starts_itself_without_end() {
    recipe '$(MAKE) odd'
    predict_untouched tree
    expect_unchecked 'endlessly'
    expect_nothing_left
}

test_a_client_whose_server_would_write_outside_the_view_is_not_run() {
    recipe './docker build .'
    cp "$(type -P true)" tree/docker
    predict_untouched tree
    expect_unchecked 'docker was not run'
}

test_each_signal_leaves_no_process_and_no_file() {
    local signal
    recipe 'touch made; $(SLEEP)'
    # A background job ignores SIGINT, and so does all that it starts: perhaps these tests.
    env --default-signal true || skip "no env --default-signal"
    ulimit -c 0
    for signal in INT TERM HUP QUIT USR1 ALRM; do
        env --default-signal "$CUDA_PROBE" predict tree &
        until pgrep -fx "$SLEEPER"; do kill -0 $! && sleep 0.05; done
        kill "-$signal" $!
        STATUS=0
        wait $! || STATUS=$?
        [[ $(kill -l "$STATUS") == "$signal" ]] || fail "exit status $STATUS after $signal"
        expect_nothing_left
    done
    [[ ! -e tree/made ]]
}

run_tests
