#!/usr/bin/env bash
# predict on the build folders of CMake and Meson.
# shellcheck disable=SC2016 # CMake's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# A program with a static library, a versioned shared one, an object library, a plugin, and a source
# that another of its programs generates.
write_sources() {
    mkdir -p "$1" && cd "$1"
    echo 'int twice(int x) { return 2 * x; }' >twice.c
    echo 'int twice(int); int table(void); int solve(void) { return twice(table()); }' >solve.c
    echo 'int offset(void) { return 1; }' >offset.c
    echo 'int scale(void) { return 3; }' >scale.c
    echo 'int scale(void); int plugin_start(void) { return scale(); }' >plugin.c
    printf '#include <stdio.h>\nint main(int n, char **a) { return fputs("int table(void) { return 0; }", fopen(a[1], "w")) < 0; }\n' >tabulate.c
    printf '#include "stamp.h"\nint solve(void), offset(void);\nint main(void) { return solve() * offset() + STAMP; }\n' >main.c
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(small C)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_executable(tabulate tabulate.c)
add_custom_command(OUTPUT table.c COMMAND tabulate table.c)
add_custom_target(stamp COMMAND ${CMAKE_COMMAND} -P ${CMAKE_SOURCE_DIR}/write.cmake)
add_library(base STATIC twice.c table.c)
add_library(solve SHARED solve.c)
set_target_properties(solve PROPERTIES VERSION 1.2 SOVERSION 1)
target_link_libraries(solve PRIVATE base)
add_library(parts OBJECT offset.c)
add_library(plugin MODULE plugin.c scale.c)
add_executable(app main.c $<TARGET_OBJECTS:parts>)
add_dependencies(app stamp)
target_include_directories(app PRIVATE ${CMAKE_BINARY_DIR})
target_link_libraries(app PRIVATE solve)
END
    printf '%s\n' 'file(WRITE stamp.h "#define STAMP 0\n")' >write.cmake
    cat >meson.build <<'END'
project('small', 'c')
tabulate = executable('tabulate', 'tabulate.c')
table = custom_target('table', output: 'table.c', command: [tabulate, '@OUTPUT@', 'is\npickled'])
stamp = custom_target('stamp', output: 'stamp.h', command: ['echo', '#define STAMP 0'], capture: true)
base = static_library('base', 'twice.c', table, pic: true)
solve = shared_library('solve', 'solve.c', link_with: base, version: '1.2.0')
shared_module('plugin', 'plugin.c', 'scale.c')
executable('app', 'main.c', 'offset.c', stamp, link_with: solve)
END
    cd ..
}

# configured GENERATOR|meson [OPTION...]: "my tree" and "my build".
configured() {
    needs gcc make ninja "$([[ $1 == meson ]] && echo meson || echo cmake)"
    [[ -d 'my tree' ]] || write_sources 'my tree'
    if [[ $1 == meson ]]; then
        CC=gcc meson setup 'my build' 'my tree' "${@:2}"
    else
        cmake -S 'my tree' -B 'my build' -G "$@" -DCMAKE_C_COMPILER_WORKS=1
    fi
}

# edit SED-SCRIPT: of both build files, later than any file that was generated from them.
edit() {
    sleep 0.02
    sed -i "$1" 'my tree/CMakeLists.txt' 'my tree/meson.build'
}

# Healthy, and then with a source dropped from a build file that the generator has yet to see.
follows_the_loop() {
    configured "$@"
    listing 'my tree' 'my build' >before
    probe predict --all 'my build'
    expect_clean
    expect_json '.coverage | contains("4 linked files")'
    listing 'my tree' 'my build' | cmp - before

    edit "s/twice.c table/table/; s/'twice.c', //"
    listing 'my build' >before
    probe predict 'my build'
    expect_errors missing-object
    expect_finding file=solve.c symbol=twice certainty=proved
    listing 'my build' | cmp - before
}

test_cmake_with_ninja() { follows_the_loop Ninja -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON; }
test_cmake_with_makefiles() { follows_the_loop 'Unix Makefiles'; }
test_meson() { follows_the_loop meson; }

test_a_fix_counts_before_cmake_has_seen_it_and_targets_limit_the_build() {
    write_sources 'my tree'
    sed -i 's/ scale.c//' 'my tree/CMakeLists.txt'
    configured Ninja
    probe predict 'my build'
    expect_finding cause=missing-object symbol=scale
    probe predict 'my build' -- tabulate
    expect_clean
    run predict 'my build' -- absent && expect_refusal 'no target called absent'
    edit 's/plugin.c)/plugin.c scale.c)/'
    probe predict 'my build'
    expect_clean
    edit '$a no_such_command()'
    probe predict 'my build'
    expect_errors step-failed
    expect_json '.findings | length == 1'
    expect_finding says=no_such_command
}

test_a_glob_is_matched_again() {
    write_sources 'my tree'
    mkdir 'my tree/parts'
    cp 'my tree/plugin.c' 'my tree/parts'
    sed -i 's,^add_library(plugin.*,file(GLOB parts CONFIGURE_DEPENDS parts/*.c)\nadd_library(plugin MODULE ${parts}),' 'my tree/CMakeLists.txt'
    configured 'Unix Makefiles'
    mv 'my tree/scale.c' 'my tree/parts'
    probe predict 'my build'
    expect_clean
}

test_a_folder_that_cannot_be_built_gets_the_cause_and_the_command() {
    configured 'Unix Makefiles'
    run predict 'my tree' && expect_refusal "cmake -S 'my tree' -B 'my tree/build'"
    cp -a 'my build' moved
    run predict moved && expect_refusal 'moved or copied since; run: cmake --fresh -S'
    rm 'my build/Makefile'
    run predict 'my build' && expect_refusal 'CMake did not finish'
    sed -i 's/^CMAKE_GENERATOR:.*/CMAKE_GENERATOR:INTERNAL=Xcode/' 'my build/CMakeCache.txt'
    run predict 'my build' && expect_refusal '"Xcode"' && expect_stderr '-G Ninja'
    rm 'my tree/CMakeLists.txt'
    run predict 'my tree' && expect_refusal 'meson setup'
    mv 'my tree' elsewhere
    run predict 'my build' && expect_refusal 'moved or removed'
    mkdir -p failed/meson-private
    run predict failed && expect_refusal 'Meson did not finish'
}

test_the_cmake_package_gives_a_target() {
    needs cmake make gcc nvcc
    mkdir -p prefix/bin prefix/share/cmake/CudaProbe
    ln -s "$CUDA_PROBE" prefix/bin/cuda-probe
    cp "$TOP/cmake/CudaProbeConfig.cmake" prefix/share/cmake/CudaProbe
    cp -R "$TOP/examples/cuda-cmake" tree
    chmod -R u+w tree
    PATH=$PWD/prefix/bin:$PATH cmake -S tree -B tree/build
    cmake --build tree/build --target cuda-probe | grep 'No error found'
    sed -i 's/ taps.c//' tree/CMakeLists.txt
    if cmake --build tree/build --target cuda-probe >"$OUT"; then fail "the target succeeds"; fi
    expect_output filter_taps
    probe predict tree
    expect_errors missing-object
}

run_tests
