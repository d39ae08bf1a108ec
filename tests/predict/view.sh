#!/usr/bin/env bash
# The private view: files behave in it as they do outside, and nothing written there reaches them.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# A program that includes version.h, whose rules are the arguments.
program_with() {
    makefile tree 'all: app' 'app: main.c version.h' '\t$(CC) $(FLAGS) main.c -o app' "$@"
    printf '#include "version.h"\nint main(void) { return VERSION; }\n' >tree/main.c
}

# Each of these has version.h written in another way.
write_while_reading_the_makefile() {
    program_with 'version.h: FORCE' '\techo "#define VERSION 0" >$@; touch main.c' 'FORCE:' \
        'NOW := $(shell echo >>main.c)' 'include notes.h' 'notes.h: Makefile' '\techo "# new" >$@'
    echo '#define VERSION 0 /* old */' >tree/version.h
    touch -d yesterday tree/notes.h
}

write_by_variables() {
    export SOURCE_TOP=$PWD/tree
    program_with 'version.h:' '\techo "#define VERSION 0" >$(CURDIR)/$@; date >$(SOURCE_TOP)/stamp'
}

write_from_a_script() {
    program_with 'version.h:' '\tsh stamp.sh'
    echo "echo '#define VERSION 0' >$PWD/tree/version.h" >tree/stamp.sh
}

write_through_symlinks() {
    program_with 'version.h: FORCE' '\techo "#include \\"made/v.h\\"" >$@; echo "#define VERSION 0" >made/v.h' 'FORCE:'
    mkdir elsewhere
    echo old >shared.h
    ln -s ../elsewhere tree/made
    ln -s "$PWD/shared.h" tree/version.h
}

write_outside_the_tree() {
    mkdir far logs
    echo old >logs/dates
    program_with "FLAGS = -I$PWD/far" "all: ; date >>$PWD/logs/dates; rm -r $PWD/logs" \
        'version.h:' "\techo '#define VERSION 0' >$PWD/far/version.h"
}

each_way_of_writing() {
    local way
    for way in $(compgen -A function write_); do
        mkdir "$way"
        cd "$way"
        "$way"
        expect_to_build tree
        cd ..
    done
}

test_recipes_write_only_to_the_view() { each_way_of_writing; }

test_recipes_write_only_to_the_view_on_an_old_cluster() {
    on_old_kernel cluster
    each_way_of_writing
}

test_without_ptrace_nothing_of_the_tree_is_run() {
    two_units 'NOW := $(shell touch ran)' 'all:'
    on_old_kernel ptrace
    export ASAN_OPTIONS=detect_leaks=0 # LeakSanitizer needs ptrace too
    predict_untouched tree
    expect_unchecked 'ptrace is not permitted'
    expect_json '.coverage == "No command of the tree was run."'
}

test_a_program_that_crashes_leaves_no_core_file() {
    makefile tree 'all:' '\t-sh -c "kill -SEGV \$$\$$"'
    ulimit -c unlimited || skip "core files are forbidden here"
    predict_untouched tree
    expect_status 0
}

test_a_fifo_waits_for_its_writer_or_for_a_signal() {
    makefile tree 'all:' '\tmkfifo pipe' '\t! timeout 0.2 cat pipe' '\t(sleep 0.2; echo word >pipe) & test "$$(cat pipe)" = word'
    expect_to_build tree
}

# Like dash, the program asks for no restart of a call that a signal has interrupted.
test_signals_do_not_make_a_lookup_fail() {
    makefile tree 'all:' '\t../ticking'
    gcc -x c - -o ticking <<'END'
#include <signal.h>
#include <unistd.h>
static void tick(int number) { (void)number; }
int main(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, 0);
    ualarm(500, 500);
    for (int i = 0; i < 20000; i++)
        if (access("Makefile", F_OK) != 0)
            return 1;
}
END
    expect_to_build tree
}

test_a_failed_link_leaves_the_program_that_was_there() {
    two_units 'app: main.o half.o'$'\n\t$(CC) $^ -o $@'
    make -C tree
    echo 'int third(void); int half(int x) { return third(); }' >tree/half.c
    on_old_kernel both
    expect_to_fail undefined-symbol
}

# The same random calls, once in the view and once for real, have the same results.
test_random_file_operations_give_what_the_kernel_gives() {
    needs python3
    local python seed
    python=$(python3 -c 'import sys; print(sys.executable)')
    makefile tree 'all:' "\t$python -B $TOP/tests/predict/file_operations.py use \$(SEED) ../files >\$(TOLD)"
    for seed in $(seq "${SEEDS:-8}"); do
        "$python" -B "$TOP/tests/predict/file_operations.py" fill "$seed" files
        listing files >before
        told_from_view seen tree -- "SEED=$seed"
        expect_clean
        listing files | cmp - before
        make -C tree "SEED=$seed" TOLD=../real
        diff real seen
        rm -r files
    done
}

test_scripts_and_programs_that_the_build_writes_can_be_run() {
    two_units 'app: main.o made.o' '\t$(CC) $^ -o $@' 'made.c: writer write.sh' '\t./write.sh >$@' \
        'write.sh:' '\tprintf "#!/bin/sh\\nexec \\"\\$${0%%/*}/writer\\"\\n" >$@ && chmod +x $@'
    printf '#include <stdio.h>\nint main(void) { return puts("int half(int x) { return x; }") < 0; }\n' >tree/writer.c
    expect_to_build tree
}

test_a_folder_is_newer_once_it_has_gained_or_lost_a_file() {
    local change
    for change in 'touch parts/new' 'rm parts/old' 'touch parts/new; chmod g+w parts'; do
        rm -rf tree
        makefile tree 'all:' "\t$change" '\t$(MAKE) list' '\ttest -s list' \
            '\ttest $$(stat -c %Y parts) -gt $$(stat -c %Y Makefile)' 'list: parts' '\techo again >$@'
        mkdir tree/parts
        touch tree/parts/old tree/list
        touch -d '2 days ago' tree/parts
        touch -d yesterday tree/list tree/Makefile
        expect_to_build tree
    done
}

test_a_program_whose_loader_the_build_makes_can_be_run() {
    local loader
    loader=$(readelf -lW /bin/sh | sed -n 's/.*interpreter: \(.*\)]/\1/p')
    two_units 'all: main own-loader' '\t./main' 'main: main.o half.o' \
        'LDFLAGS = -Wl,--dynamic-linker=$(CURDIR)/own-loader' 'own-loader:' "\tcp $loader \$@"
    expect_to_build tree
}

test_git_sees_its_repository() {
    needs git
    two_units 'CFLAGS = -DCOMMITS=$(shell git status --short >/dev/null && git rev-list --count HEAD)' \
        'main: main.o half.o'
    echo '_Static_assert(COMMITS == 1, "");' >>tree/half.c
    (cd tree && git init -q && git add . && git -c user.name=test -c user.email=test@example.org commit -qm start)
    expect_to_build tree
}

test_a_generator_gets_shared_memory() {
    needs python3
    two_units 'main: main.o made.o' 'made.c:' \
        '\tpython3 -B -c "import multiprocessing; multiprocessing.Lock().acquire()" && cp half.c $@'
    expect_to_build tree
}

test_a_tree_of_another_user_is_judged_as_its_owner_would_build_it() {
    two_units 'main: main.o half.o'
    as_ordinary_user
    expect_to_build tree
}

test_what_cannot_be_read_is_never_clean() {
    two_units 'all:' '\t$(MAKE) -C extra'
    makefile tree/extra 'all:'
    as_ordinary_user
    chmod 0 tree/extra/Makefile
    probe predict tree
    expect_status 1
    expect_output 'cannot read extra/Makefile'
}

run_tests
