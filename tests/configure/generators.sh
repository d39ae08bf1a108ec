#!/usr/bin/env bash
# The configure steps of CMake and Meson.
# shellcheck disable=SC2016 # the dollars are for CMake
# shellcheck source=tests/configure/lib.sh
. "$(dirname "$0")/lib.sh"

LINK_TEST=('include(CheckLibraryExists)' 'include(CheckIncludeFile)'
    'check_include_file(only_on_another_system.h HAS_OTHER)'
    'check_library_exists(cuda cuInit "" HAS_DRIVER)')

test_cmake_stops_after_a_link_test() {
    use_toolkit
    cmake_tree "${LINK_TEST[@]}" 'if(NOT HAS_DRIVER)' 'message(FATAL_ERROR "no driver")' 'endif()'
    export CUDA_HOME=$KIT
    try_line
    expect_errors search-path
    expect_finding file=CMakeLists.txt line=8
    probe build -- cmake -S tree -B failed
    expect_errors search-path
    probe predict failed
    expect_errors search-path
    try_line
    expect_mended cmake --build tree/build
}

test_cmake_misses_a_library_that_it_searches_for() {
    use_toolkit
    cmake_tree 'find_library(CUDA_DRIVER_LIBRARY cuda)' 'link_libraries(${CUDA_DRIVER_LIBRARY})'
    CUDA_HOME=$KIT try_line
    expect_flags "-DCUDA_DRIVER_LIBRARY=$STUBS/libcuda.so"
    expect_mended cmake --build tree/build
}

test_cmake_goes_on_without_a_package() {
    mkdir -p ucc/lib
    echo 'int ucc_init(void) { return 0; }' | gcc -xc - -shared -fPIC -o ucc/lib/libucc.so
    cmake_tree 'option(WITH_UCC "use it" OFF)' 'find_library(UCC_LIBRARY ucc)' \
        'if(WITH_UCC AND UCC_LIBRARY)' 'link_libraries(${UCC_LIBRARY})' 'endif()'
    cmake -S tree -B plain
    probe predict plain
    expect_clean
    cmake -S tree -B asked -DWITH_UCC=ON
    probe predict asked
    expect_errors feature-dropped
    SITE_UCC_HOME=$PWD/ucc try_line -D WITH_UCC=ON
    expect_errors feature-dropped
    expect_mended grep -rq libucc tree/build/CMakeFiles/relay.dir
    probe predict tree/build
    expect_clean
}

test_an_option_that_cmake_does_not_use() {
    cmake_tree 'option(RELAY_USE_CUDA "use it" OFF)'
    try_line -DWITH_CUDA=ON
    expect_finding cause=feature-dropped fix=-DRELAY_USE_CUDA=ON
}

test_a_cache_variable_has_a_dropped_architecture() {
    needs nvcc cmake make
    nvcc --list-gpu-code | grep -q sm_35 && skip "this nvcc has sm_35"
    mkdir tree
    echo 'int main() {}' >tree/app.cu
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'set(GPUS "35;80" CACHE STRING "")' \
        'set(CMAKE_CUDA_ARCHITECTURES ${GPUS})' 'project(app CUDA)' 'add_executable(app app.cu)' \
        >tree/CMakeLists.txt
    try_line
    expect_errors gpu-architecture
    expect_flags -DGPUS=80
    ! cmake -S tree -B build >console 2>&1 || fail "it passed"
    local input
    for input in 'predict build' 'explain console' "explain $(ls build/CMakeFiles/CMake{Error.log,ConfigureLog.yaml} 2>/dev/null || true)"; do
        # shellcheck disable=SC2086 # a command and its operand
        probe $input
        expect_errors gpu-architecture
    done
}

test_variables_that_the_project_demands() {
    needs nvcc
    cmake_tree 'foreach(name CMAKE_CUDA_COMPILER CUDA_ARCH)' 'if(NOT ${name})' \
        'message(FATAL_ERROR "${name} is not set (for nvcc, as in sm_80)")' 'endif()' 'endforeach()'
    try_line
    expect_json '.configure_flags | join(" ") | test("^-DCMAKE_CUDA_COMPILER=/.* -DCUDA_ARCH=sm_[0-9]+$")'
}

test_a_healthy_cmake_has_failed_tests() {
    cmake_tree "${LINK_TEST[@]}"
    probe build -- cmake -S tree -B build
    expect_clean
    local log
    for log in build/CMakeFiles/CMake{Error.log,ConfigureLog.yaml}; do
        [[ -e $log ]] || continue
        probe explain "$log"
        expect_clean
    done
}

test_meson_stops_for_a_library() {
    use_toolkit
    meson_tree "cc.has_function('only_on_another_system')" "needed += cc.find_library('cuda')"
    export CUDA_HOME=$KIT
    ! meson setup failed tree >console || fail "it passed"
    local input
    for input in 'predict failed' 'explain console' 'explain failed/meson-logs/meson-log.txt'; do
        # shellcheck disable=SC2086 # a command and its operand
        probe $input
        expect_errors search-path
        expect_finding "fix=-Dc_link_args=-L$STUBS"
    done
    try_line
    expect_mended ninja -C tree/build
}

test_meson_goes_on_without_cuda() {
    use_toolkit
    meson_tree "if get_option('cuda')" "needed += cc.find_library('cuda', required: false)" endif
    echo "option('cuda', type: 'boolean', value: false)" >tree/meson_options.txt
    CUDA_HOME=$KIT try_line -Dcuda=true
    expect_errors feature-dropped
    expect_mended grep -q libcuda tree/build/build.ninja
    probe predict tree/build -- -Dcuda=true
    expect_status 0
    run predict tree/build -- -Dcuda=false
    expect_refusal --configure
}

run_tests
