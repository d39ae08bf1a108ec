#!/usr/bin/env bash
# --format=patch edits the flags of a build, wherever the build files keep them.
# shellcheck disable=SC2016 # make's and configure's variables
. "$(dirname "$0")/lib.sh"

write_thrust_source() { printf '%s\n' '#include <thrust/pair.h>' 'int main() { return 0; }' >tree/main.cu; }
write_nvtx_source() { printf '%s\n' '#include <nvToolsExt.h>' 'int main(void) { return nvtxRangePop() > 0; }' >tree/main.c; }

test_three_faults_each_behind_the_last_in_one_patch() {
    needs_cuda_13
    makefile tree 'include flags.mk' 'app: main.cu' '\tnvcc $(FLAGS) main.cu -lnvToolsExt -o app'
    echo 'FLAGS = -std=c++11 -gencode arch=compute_70,code=sm_70 -gencode arch=compute_80,code=sm_80' >tree/flags.mk
    write_thrust_source
    patch_mends tree
    expect_line tree/flags.mk 'FLAGS = -std=c++17 -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=sm_80'
}

test_the_standard_and_the_architectures_of_cmake() {
    needs_cuda_13
    needs cmake ninja
    mkdir tree
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(pairs CUDA)' 'set(CMAKE_CUDA_STANDARD 14)' \
        'add_executable(app main.cu)' 'set_target_properties(app PROPERTIES CUDA_ARCHITECTURES "60;80")' >tree/CMakeLists.txt
    write_thrust_source
    cmake -S tree -B build -G Ninja -DCMAKE_CUDA_ARCHITECTURES=80
    patch_mends build
    expect_line tree/CMakeLists.txt 'set(CMAKE_CUDA_STANDARD 17)'
}

test_the_standard_of_meson() {
    needs_cuda_13
    needs meson ninja
    mkdir tree
    printf '%s\n' "project('pairs', 'cuda')" "executable('app', 'main.cu', cuda_args: ['-std=c++14'])" >tree/meson.build
    write_thrust_source
    meson setup build tree
    patch_mends build
}

test_a_library_that_configure_adds() {
    needs_cuda_13
    needs autoreconf
    mkdir tree
    printf '%s\n' 'AC_INIT([ranges], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC 'LIBS="$LIBS -lnvToolsExt -ldl"' \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >tree/configure.ac
    printf '%s\n' 'bin_PROGRAMS = app' 'app_SOURCES = main.c' >tree/Makefile.am
    write_nvtx_source
    (cd tree && autoreconf --install && ./configure --quiet CPPFLAGS="-I$CUDA/include")
    patch_mends tree
    expect_line tree/configure.ac 'LIBS="$LIBS -ldl"'
}

test_a_fault_that_stops_cmake_itself() {
    needs_cuda_13
    needs cmake
    mkdir tree
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(ranges C)' 'find_package(CUDAToolkit REQUIRED)' \
        'add_executable(app main.c)' 'target_link_libraries(app CUDA::cudart CUDA::nvToolsExt)' >tree/CMakeLists.txt
    write_nvtx_source
    run predict --configure --format=patch tree
    expect_status 1
    patch -p1 -d tree <"$OUT"
    cmake -S tree -B build
    real_build build
}

test_the_new_folder_of_thrust_for_the_host_compiler() {
    needs_cuda_13
    needs g++
    makefile tree "CXXFLAGS = -I$CUDA/include" 'all: main.o'
    printf '%s\n' '#include <cuda/std/utility>' 'int main() { return 0; }' >tree/main.cpp
    patch_mends tree
}

test_a_toolkit_that_is_linked_into_another_prefix() {
    needs_cuda_13
    needs g++
    mkdir -p prefix/include
    ln -s "$CUDA"/include/* prefix/include
    makefile tree "CXXFLAGS = -I$PWD/prefix/include" 'all: main.o'
    printf '%s\n' '#include <cuda/std/utility>' 'int main() { return 0; }' >tree/main.cpp
    patch_mends tree
}

test_one_edit_for_the_programs_that_share_a_variable() {
    needs patch
    makefile tree 'LDLIBS = -ldl' 'all: one two three'
    echo 'double cos(double); int main(int n, char **v) { return cos(n); }' | tee tree/{one,two,three}.c
    probe predict tree
    expect_json '.findings | length == 1 and (.[0].affected | length) >= 2'
    patch_mends tree
    expect_line tree/Makefile 'LDLIBS = -ldl -lm'
}

test_a_static_library_that_goes_into_a_shared_one() {
    needs patch
    cmake_project Ninja 'add_library(count STATIC count.c)' 'add_library(both SHARED both.c)' 'target_link_libraries(both count)' || true
    echo 'int count = 1; int next(void) { return count++; }' >tree/count.c
    echo 'int next(void); int both(void) { return next(); }' >tree/both.c
    cmake -S tree -B build
    patch_mends build
}

test_an_unconfigured_tree_needs_configure() {
    run predict --format=patch "$TOP/examples/tiny-mpi"
    expect_status 1
    expect_stderr 'add --configure'
    [[ ! -s $OUT ]] || fail "there is a patch that was not tried"
}

run_tests
