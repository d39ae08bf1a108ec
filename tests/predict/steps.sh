#!/usr/bin/env bash
# predict gives the real build's answer, whatever its steps are.
# shellcheck disable=SC2016 # make's and CMake's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

test_what_only_the_shell_or_make_can_expand() {
    local recipe
    for recipe in '$(CC) *.o -o $@' 'echo $^ >list; $(CC) @list -o $@' \
        'mkdir lib && ar rc lib/libhalf.a half.o && $(CC) main.o -lhalf -o $@'; do
        rm -rf tree
        two_units 'export LIBRARY_PATH = $(CURDIR)/lib' 'app: main.o half.o' "\t$recipe"
        expect_to_build tree
    done
}

test_a_recipe_that_reads_the_warnings_of_its_compile() {
    two_units 'half.o: half.c' '\t$(CC) -Wall -O2 -c $< 2>warnings && test ! -s warnings'
    echo 'static int unused;' >>tree/half.c
    expect_to_fail step-failed
}

test_a_recipe_that_reads_the_listing_of_its_compile() {
    two_units 'half.o: half.c' '\t$(CC) -O2 -Wa,-al -c $< >listing && grep -q half listing'
    expect_to_build tree
}

test_one_shell_keeps_its_folder() {
    two_units '.ONESHELL:' 'app:' '\tmkdir objects' '\tcd objects' '\t$(CC) -c ../main.c ../half.c' \
        '\t$(CC) main.o half.o -o ../app'
    expect_to_build tree
}

test_a_build_that_links_nothing() {
    makefile tree 'config.h:' '\techo >$@'
    expect_to_build tree
}

test_objects_that_come_without_sources() {
    two_units 'main: main.o $(wildcard vendor/*.o)'
    mkdir tree/vendor
    gcc -c tree/half.c -o tree/vendor/half.o
    rm tree/half.c
    expect_to_build tree
}

test_an_object_with_the_suffix_of_a_library() {
    two_units 'app: main.so' '\t$(CC) $< -o $@' 'main.so: main.c' '\t$(CC) -c $< -o $@'
    expect_to_fail missing-object
    expect_finding 'says=app will not link'
}

test_a_step_that_renames_symbols() {
    needs objcopy
    two_units 'main: main.o renamed.o' 'renamed.o: half.o' '\tobjcopy --redefine-sym half=own_half $< $@'
    sed -i s/half/own_half/g tree/main.c
    expect_to_build tree
}

test_a_generator_that_is_not_installed() {
    two_units 'main: main.o half.o table.o' 'table.c:' '\tabsent-generator >$@'
    expect_to_fail not-installed
    expect_finding says=absent-generator
}

test_a_generator_that_fails() {
    two_units 'main: main.o half.o table.o' 'table.c:' '\techo "the table is too wide" >&2; exit 4'
    expect_to_fail step-failed
    expect_finding 'says=too wide' file=Makefile line=3
}

test_a_recipe_that_would_fail_in_another_way_a_second_time() {
    makefile tree 'all:' '\trm old && cat absent'
    touch tree/old
    expect_to_fail step-failed
    expect_finding says='cat: absent'
}

test_a_failure_beside_a_recipe_that_cannot_run_twice() {
    makefile tree 'all: first second' 'first:' '\tmkdir made' 'second:' '\tcat absent'
    expect_to_fail step-failed
    expect_json '.findings | length == 1'
    expect_finding says='cat: absent'
}

test_a_folder_for_objects_that_no_rule_makes() {
    two_units 'app: out/main.o out/half.o' '\t$(CC) $^ -o $@' 'out/%.o: %.c' '\t$(CC) -c $< -o $@'
    expect_to_fail compile-error
}

test_a_header_of_a_package_that_is_not_installed() {
    two_units 'main: main.o half.o'
    echo '#include <absent/ranks.h>' >>tree/half.c
    expect_to_fail compile-error
    expect_finding file=half.c says=absent/ranks.h fix=install
}

test_an_error_in_a_folder_with_a_blank_has_its_whole_path() {
    two_units 'half.o: half.c' '\t$(CC) -I"my headers" -c $<'
    mkdir 'tree/my headers'
    echo 'int broken = ;' >'tree/my headers/own.h'
    echo '#include <own.h>' >>tree/half.c
    expect_to_fail compile-error
    expect_finding 'file=my headers/own.h' line=1
}

test_a_failure_that_make_ignores_is_a_warning() {
    two_units 'all: main.o' '\t-$(CC) main.o -o app'
    predict_untouched tree
    expect_status 0
    expect_finding severity=warning symbol=half
    make -C tree
}

test_a_makefile_that_is_missing_or_lacks_a_rule() {
    local extra
    for extra in '\t$(MAKE) -C empty' 'include site.mk' 'all: app.map' 'not a rule'; do
        two_units 'all:' "$extra"
        mkdir -p tree/empty
        predict_untouched tree
        expect_status 1
        make_fails
    done
}

test_an_object_that_make_keeps_is_used_as_it_is() {
    two_units 'CFLAGS = -fno-pic' 'libcount.so: count.o' '\t$(CC) -shared $^ -o $@'
    echo 'int calls; int count(void) { return ++calls; }' >tree/count.c
    make -C tree count.o
    sed -i s/-fno-pic/-fPIC/ tree/Makefile
    predict_untouched tree
    expect_status 1
    expect_json '.units.compiled == 0'
    make_fails
}

test_a_program_that_make_keeps_and_whose_library_has_lost_a_name() {
    two_units 'all: libhalf.so app' 'libhalf.so: half.c' '\t$(CC) -shared -fPIC $< -o $@' \
        'app: main.o | libhalf.so' '\t$(CC) $< -L. -lhalf -Wl,-rpath,$(CURDIR) -o $@'
    make -C tree
    sed -i s/half/third/ tree/half.c
    touch -d '1 hour ago' tree/libhalf.so
    predict_untouched tree
    expect_status 1
    expect_finding symbol=half fails_at=load
    make -C tree
    if tree/app; then fail "it loads"; fi
}

test_an_object_of_a_script_is_made_again_after_an_edit() {
    two_units 'main: main.o made.o' 'made.o: half.c' '\tsh make.sh'
    echo 'gcc -c half.c -o made.o' >tree/make.sh
    make -C tree
    touch -d '1 minute ago' tree/made.o
    echo 'int other;' >tree/half.c
    expect_to_fail undefined-symbol
}

test_goals_and_variables_reach_make() {
    two_units 'all: half.o' 'app: main.o $(MORE)' '\t$(CC) $^ -o $@'
    probe predict tree -- app
    expect_errors missing-object
    probe predict tree -- app MORE=half.o
    expect_clean
    MAKEFLAGS='-- MORE=half.o' probe predict tree -- app
    expect_clean
    run predict tree -- absent
    expect_refusal 'no target called absent'
}

test_a_device_step_that_no_link_takes() {
    needs nvcc
    local kind
    for kind in fatbin ptx; do
        makefile tree 'kernel.out: kernel.cu' "\tnvcc -arch=sm_20 -$kind \$< -o \$@"
        echo '__global__ void idle() {}' >tree/kernel.cu
        expect_to_fail gpu-architecture
    done
}

test_an_external_project_is_configured_and_built_for_real() {
    mkdir -p tree/vendor
    echo 'int half(int x) { return x / 2; }' >tree/vendor/half.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(half C)' 'add_library(half half.c)' \
        'install(TARGETS half DESTINATION lib)' >tree/vendor/CMakeLists.txt
    cmake_project 'Unix Makefiles' 'include(ExternalProject)' \
        'ExternalProject_Add(vendor PREFIX vendor SOURCE_DIR ${CMAKE_SOURCE_DIR}/vendor' \
        '    CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=<INSTALL_DIR>)' \
        'add_executable(app main.c)' 'add_dependencies(app vendor)' \
        'target_link_libraries(app ${CMAKE_BINARY_DIR}/vendor/lib/libhalf.a)'
    expect_to_build build
}

test_the_install_target_installs_only_in_the_view() {
    cmake_project 'Unix Makefiles' 'add_executable(app main.c half.c)' \
        "install(TARGETS app DESTINATION $PWD/prefix)"
    predict_untouched build -- install
    expect_clean
}

test_an_edited_build_file_keeps_the_objects() {
    cmake_project Ninja 'add_executable(app main.c half.c)'
    ninja -C build
    sleep 0.05
    echo '# A comment.' >>tree/CMakeLists.txt
    predict_untouched build
    expect_clean
    expect_json '.units | .compiled == 0 and .reused == 2'
}

test_a_folder_with_several_configurations_says_which_was_built() {
    cmake_project 'Ninja Multi-Config' 'add_executable(app main.c $<$<CONFIG:Debug>:half.c>)'
    expect_to_build build
    expect_json '.coverage | contains("Debug")'
}

test_a_precompiled_header() {
    echo '#include <stdio.h>' >all.h
    cmake_project Ninja 'add_compile_options(-O2)' 'add_executable(app main.c half.c)' \
        "target_precompile_headers(app PRIVATE $PWD/all.h)"
    expect_to_build build
}

test_flags_in_a_file_that_an_earlier_step_writes() {
    needs ninja
    two_units all:
    rm tree/Makefile
    printf '%s\n' 'rule flags' '  command = echo -DNEEDED >$out' 'rule cc' '  command = gcc @flags -c $in -o $out' \
        'build flags: flags' 'build half.o: cc half.c | flags' >tree/build.ninja
    printf '#ifndef NEEDED\n#error\n#endif\n' >>tree/half.c
    expect_to_build tree
}

test_a_plugin_is_the_host_of_other_plugins() {
    healthy plugins
    sed -i 's/RTLD_NOW/& | RTLD_GLOBAL/' tree/tools/tiny_info.c
    echo 'int eager_log(void) { return 0; }' >>"$EAGER/pml_eager.c"
    mkdir -p "$EAGER/inner"
    echo 'int eager_log(void); int codec_open(void) { return eager_log(); }' >"$EAGER/inner/codec.c"
    change "$EAGER" '$a AUTOMAKE_OPTIONS = subdir-objects\ninnerdir = $(libdir)/inner
        $a inner_LTLIBRARIES = inner/mca_codec_fast.la\ninner_mca_codec_fast_la_SOURCES = inner/codec.c
        $a inner_mca_codec_fast_la_LDFLAGS = -module -avoid-version
        $a inner_LTLIBRARIES += inner/libstore.la\ninner_libstore_la_SOURCES = inner/store.c'
    echo 'int eager_log(void); int store_open(void) { return eager_log(); }' >"$EAGER/inner/store.c"
    probe predict tree
    expect_clean
}

run_tests
