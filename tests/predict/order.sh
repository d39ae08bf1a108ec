#!/usr/bin/env bash
# Steps that come before their inputs, and the ways in which a build can get its order right.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# A program in app/ and its library in lib/. Make enters the folders that are named, in that order.
two_folders() {
    makefile tree "SUBDIRS = $*" 'all:' \
        '\tfailed=0; for d in $(SUBDIRS); do (cd $$d && $(MAKE) all) || failed=1; done; exit $$failed'
    makefile tree/lib 'all: libhalf.a' 'libhalf.a: half.o' '\tar cr $@ half.o'
    makefile tree/app 'all: app' 'app: main.o' '\t$(CC) main.o $(LIBS) -o $@' 'LIBS = ../lib/libhalf.a'
    echo 'int half(int x) { return x / 2; }' >tree/lib/half.c
    echo 'int half(int x); int main(void) { return half(1); }' >tree/app/main.c
}

test_a_symlinked_folder_is_built_like_any_other() {
    two_folders lib app
    mv tree/lib vendor
    ln -s ../vendor tree/lib
    expect_to_build tree
    rm tree/app/app
    echo 'int third(void); int half(int x) { return third(); }' >vendor/half.c
    probe predict tree
    expect_status 1
    expect_finding symbol=third
}

test_a_link_before_its_input_is_an_error() {
    local libs
    for libs in ../lib/libhalf.a '-L../lib -lhalf'; do
        rm -rf tree
        two_folders app lib
        echo "LIBS = $libs" >>tree/app/Makefile
        expect_to_fail build-order
    done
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

test_a_race_is_a_warning_where_one_job_works() {
    two_units 'all: version.h main' 'main: main.o half.o' 'version.h:' '\tsleep 2; touch $@'
    echo '#include "version.h"' >>tree/half.c
    predict_untouched --jobs=4 tree
    expect_status 0
    expect_finding cause=build-order severity=warning
    make -C tree
}

test_a_library_that_a_sub_make_or_a_script_builds_is_found() {
    local recipe
    for recipe in '$(MAKE) -C ../lib' 'cd ../lib && make' 'sh vendor.sh'; do
        rm -rf tree
        two_folders app
        echo 'cd ../lib && make' >tree/app/vendor.sh
        printf '%b\n' 'LIBS = -L../lib -lhalf' 'app: half' 'half:' "\t@$recipe" >>tree/app/Makefile
        expect_to_build tree
    done
}

test_an_archive_that_is_filled_in_two_steps_has_both_parts() {
    two_folders lib app
    makefile tree/lib 'all: libhalf.a' 'libhalf.a: first.o half.o' '\tar qc $@ first.o' '\tar q $@ half.o'
    echo 'int first;' >tree/lib/first.c
    expect_to_build tree
}

test_a_header_that_only_a_parallel_build_makes_in_time() {
    two_units 'all: half.o version.h' 'half.o: half.c' '\tsleep 1; $(CC) -c $<' 'version.h:' '\ttouch $@'
    echo '#include "version.h"' >>tree/half.c
    predict_untouched --jobs=4 tree
    expect_status 1
    make_fails
}

test_a_library_that_only_a_parallel_build_makes_in_time() {
    two_folders
    makefile tree 'all: in-app in-lib' 'in-%:' '\t$(MAKE) -C $*'
    printf '%b\n' 'main.o: pause' 'pause:' '\tsleep 2' >>tree/app/Makefile
    predict_untouched --jobs=4 tree
    expect_errors build-order
    make_fails
}

test_two_recipes_that_share_a_temporary_file() {
    two_units 'main: main.o half.o' 'main.o half.o: %.o: %.c' '\tcp $< unit.c; sleep 1; $(CC) -c unit.c -o $@'
    predict_untouched --jobs=4 tree
    expect_status 0
    expect_finding cause=build-order severity=warning
    make -C tree
}

test_recipes_that_share_only_a_folder_and_a_cache_do_not_race() {
    needs python3
    makefile tree 'all: made/a made/b' 'made/%:' '\tmkdir -p made; python3 -c "import part"; sleep 1; python3 -c "import part" >$@'
    touch tree/part.py
    env -u PYTHONDONTWRITEBYTECODE "$CUDA_PROBE" predict --verbose --jobs=4 tree 2>trace
    [[ $(grep -c 'run: make' trace) == 1 ]]
}

run_tests
