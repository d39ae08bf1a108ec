#!/usr/bin/env bash
# What predict makes of a plan that make cannot follow, and of recipes that write where they should
# not. The trees look configured, with makefiles short enough to write out.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# makefile FOLDER LINE...
makefile() {
    mkdir -p "$1"
    printf '%b\n' "${@:2}" >"$1/Makefile"
}

# A program that includes version.h, whose rules are the arguments.
program_with() {
    needs gcc make
    makefile tree 'all: app' 'app: main.c version.h' '\t$(CC) $(FLAGS) main.c -o app' "$@"
    echo "srcdir='.'" >tree/config.status
    printf '#include "version.h"\nint main(void) { return VERSION; }\n' >tree/main.c
}

# A program in app/ and its library in lib/. Make enters the folders that are named, in that order.
two_folders() {
    needs gcc make
    makefile tree "SUBDIRS = $*" 'all:' '\tfor d in $(SUBDIRS); do (cd $$d && $(MAKE) all) || exit 1; done'
    makefile tree/lib 'all: libhalf.a' 'libhalf.a: half.o' '\tar cr $@ half.o'
    makefile tree/app 'all: app' 'app: main.o $(NEEDS)' '\t$(CC) main.o $(LIBS) -o $@' \
        'LIBS = ../lib/libhalf.a'
    echo "srcdir='.'" >tree/config.status
    echo 'int half(int x) { return x / 2; }' >tree/lib/half.c
    echo 'int half(int x); int main(void) { return half(1); }' >tree/app/main.c
}

make_fails() { if make -C tree; then fail "make succeeds"; fi; }

# Root can read anything.
as_ordinary_user() {
    ((EUID == 0)) || return 0
    needs setpriv
    chmod a+rx "$SCRATCH"
    cp "$CUDA_PROBE" program
    printf '#!/bin/sh\nexec setpriv --reuid=65534 --regid=65534 --clear-groups ./program "$@"\n' >as-nobody
    chmod +x as-nobody
    CUDA_PROBE=./as-nobody
}

expect_unchecked() {
    expect_status 3
    expect_json --arg what "$1" --arg why "$2" 'any(.unchecked[]; .what == $what and (.why | contains($why)))'
}

# Predicts from inside the tree, as most do. Nothing changes, and make then agrees.
expect_clean_and_untouched() {
    local before
    before=$(listing .)
    cd tree
    probe predict --all
    cd ..
    expect_clean
    [[ $(listing .) == "$before" ]] || fail "files have changed"
    (cd tree && make)
}

# Each of these has version.h written in another way. Run under every kind of sandbox.
write_in_a_dry_run() {
    program_with 'version.h: FORCE' '\t+echo "#define VERSION 0" >$@; touch main.c' 'FORCE:' \
        'NOW := $(shell echo >>main.c)' 'include notes.h' 'notes.h: Makefile' '\techo "# new" >$@'
    echo '#define VERSION 0 /* old */' >tree/version.h
    touch -d yesterday tree/notes.h
}

write_by_variables() {
    export SOURCE_TOP=$PWD/tree
    program_with 'version.h:' '\techo "#define VERSION 0" >$(PWD)/$@; date >$(SOURCE_TOP)/stamp'
}

write_from_a_script() {
    program_with 'version.h:' '\t+sh stamp.sh'
    echo "echo '#define VERSION 0' >$PWD/tree/version.h" >tree/stamp.sh
}

write_through_symlinks() {
    program_with 'version.h: FORCE' '\t+echo "#include \\"made/v.h\\"" >$@; echo "#define VERSION 0" >made/v.h' 'FORCE:'
    mkdir elsewhere
    echo old >shared.h
    ln -s ../elsewhere tree/made
    ln -s "$PWD/shared.h" tree/version.h
}

write_beside_the_tree() {
    program_with 'FLAGS = -I../common' 'version.h:' '\techo "#define VERSION 0" >../common/$@'
    mkdir common
}

each_way_of_writing() {
    local way
    for way in $(compgen -A function write_); do
        mkdir "$way"
        cd "$way"
        "$way"
        expect_clean_and_untouched
        cd ..
    done
}

test_recipes_write_only_to_the_copy() { each_way_of_writing; }

test_recipes_write_only_to_the_copy_on_a_kernel_without_a_sandbox() {
    on_old_kernel both
    each_way_of_writing
}

test_a_recipe_that_writes_far_from_the_tree_gets_a_place_in_the_copy() {
    unshare -Urm true || skip "no sandbox"
    mkdir far logs
    echo old >logs/dates
    program_with "FLAGS = -I$PWD/far" "all: ; +date >>$PWD/logs/dates" \
        'version.h:' "\techo '#define VERSION 0' >$PWD/far/version.h"
    expect_clean_and_untouched
}

test_a_symlinked_folder_is_planned_like_any_other() {
    two_folders lib app
    mv tree/lib vendor
    ln -s ../vendor tree/lib
    make -C tree
    expect_clean_and_untouched
    echo 'int third(void); int half(int x) { return third(); }' >vendor/half.c
    probe predict --all tree
    expect_status 1
    expect_finding symbol=third
}

test_a_missing_or_empty_makefile_is_never_clean() {
    two_folders lib app extra
    mkdir tree/extra
    probe predict tree
    expect_unchecked extra/Makefile 'No such file'
    touch tree/extra/Makefile
    probe predict tree
    expect_unchecked extra/Makefile empty
    echo 'CFLAGS = -O2' >tree/extra/Makefile
    probe predict tree
    expect_unchecked extra/all 'no rule'
    make_fails
}

test_what_cannot_be_read_is_never_clean() {
    two_folders lib app extra
    makefile tree/extra 'all:'
    as_ordinary_user
    chmod 0 tree/extra/Makefile
    probe predict tree
    expect_unchecked extra/Makefile 'Permission denied'
    chmod 0 tree/extra
    probe predict tree
    expect_unchecked extra 'Permission denied'
}

test_only_a_makefile_that_must_be_included_has_to_exist() {
    two_folders lib app
    echo '-include main.d' >>tree/app/Makefile
    probe predict --all tree
    expect_clean
    echo 'include site.mk' >>tree/app/Makefile
    probe predict --all tree
    expect_status 3
    make_fails
}

test_a_prerequisite_that_nothing_makes_is_never_clean() {
    two_folders lib app
    sed -i '1i NEEDS = app.map' tree/app/Makefile
    probe predict --all tree
    expect_unchecked app/app.map 'no rule'
    make_fails
}

test_a_plan_without_links_is_never_clean() {
    two_folders lib
    makefile tree/lib 'all: half.o'
    probe predict --all tree
    expect_unchecked "the build's plan" 'no link'
}

test_a_link_before_its_input_is_an_error() {
    local libs
    two_folders app lib
    for libs in ../lib/libhalf.a '-L../lib -lhalf'; do
        echo "LIBS = $libs" >>tree/app/Makefile
        probe predict tree
        expect_errors build-order
        make_fails
    done
    make -C tree/lib
    probe predict tree
    expect_status 0
    expect_finding cause=build-order severity=warning
    make -C tree
}

test_the_fix_for_the_order_names_the_subdirs() {
    healthy static
    sed -i '/^SUBDIRS/s/mpi tools/tools mpi/' tree/Makefile.am
    (cd tree && automake Makefile && ./config.status Makefile)
    probe predict tree
    expect_errors build-order
    expect_finding 'fix=put mpi before tools in SUBDIRS in Makefile.am'
    expect_json '.findings[0].edits[0] | .file == "Makefile.am" and .line > 0'
    really_fails_on 'No rule to make target'
}

test_a_library_that_a_sub_make_builds_is_found() {
    local recipe
    for recipe in '$(MAKE) -C ../lib' 'cd ../lib && make'; do
        rm -rf tree
        two_folders app
        printf '%b\n' 'LIBS = -L../lib -lhalf' 'app: half' 'half:' "\t@$recipe" >>tree/app/Makefile
        expect_clean_and_untouched
    done
}

test_a_library_that_a_script_builds_is_found() {
    two_folders app
    echo 'cd ../lib && make' >tree/app/vendor.sh
    printf '%b\n' 'all: half' 'half:' '\tsh vendor.sh libhalf' 'NEEDS = ../lib/libhalf.a' |
        cat - tree/app/Makefile >rules
    mv rules tree/app/Makefile
    expect_clean_and_untouched
}

test_an_archive_that_is_filled_in_two_steps_has_both_parts() {
    two_folders lib app
    makefile tree/lib 'all: libhalf.a' 'libhalf.a: first.o half.o' '\tar qc $@ first.o' '\tar q $@ half.o'
    echo 'int first;' >tree/lib/first.c
    expect_clean_and_untouched
}

run_tests
