#!/usr/bin/env bash
# predict on separable compilation, and on trees that are partly built.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# A kernel that calls into another unit, among some units in C.
write_project() {
    needs cmake ninja nvcc gcc
    local i
    mkdir -p tree/more
    echo '__device__ int twice(int x) { return 2 * x; }' >tree/twice.cu
    printf '__device__ int twice(int);\n__global__ void step(int *x) { *x = twice(*x); }\nint main() { step<<<1, 1>>>(0); }\n' >tree/main.cu
    for i in {1..8}; do echo "int more$i(void) { return $i; }" >"tree/more/$i.c"; done
    cat >tree/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(kernels C CUDA)
file(GLOB more more/*.c)
add_executable(app main.cu twice.cu ${more})
set_property(TARGET app PROPERTY CUDA_SEPARABLE_COMPILATION ON)
END
}

configure_project() { cmake -S tree -B build -G Ninja -DCMAKE_CUDA_ARCHITECTURES='80;90'; }

patch_mends_the_build() {
    run predict --format=patch build
    patch -p1 -d tree <"$OUT"
    ninja -C build
}

test_a_device_function_that_is_left_out() {
    write_project
    sed -i 's/ twice.cu//' tree/CMakeLists.txt
    configure_project
    probe predict build
    expect_errors device-symbol
    expect_finding says=twice.cu certainty=proved
    patch_mends_the_build
}

test_separable_compilation_that_is_off() {
    write_project
    sed -i '/SEPARABLE/d' tree/CMakeLists.txt
    configure_project
    probe predict build
    expect_errors device-symbol
    expect_finding fix=CUDA_SEPARABLE_COMPILATION
    patch_mends_the_build
}

test_thrusts_names_are_those_of_all_the_planned_architectures() {
    needs nvcc make
    mkdir tree
    printf '#include <thrust/pair.h>\n#include <thrust/device_ptr.h>\nint first(thrust::device_ptr<int>)' | tee tree/first.cu >tree/main.cu
    echo ' { return 0; }' >>tree/first.cu
    echo '; int main() { return first({}); }' >>tree/main.cu
    local flags=(-gencode 'arch=compute_80,code=sm_80' -gencode 'arch=compute_90,code=sm_90')
    (cd tree && nvcc "${flags[@]}" -lib first.cu -o libfirst.a && rm first.cu)
    printf 'app: main.o\n\tnvcc main.o libfirst.a -o app\nmain.o: main.cu\n\tnvcc %s -c main.cu\n' "${flags[*]}" >tree/Makefile
    probe predict tree
    expect_clean
}

test_a_library_with_thread_local_needs() {
    needs g++ make
    mkdir tree
    printf '#include <mutex>\nstd::once_flag flag; int lost();\nint start() { std::call_once(flag, [] {}); return lost(); }\n' >tree/start.cpp
    echo 'int start(); int main() { return start(); }' >tree/main.cpp
    printf 'app: main.cpp libstart.so\n\tg++ main.cpp libstart.so -o app\nlibstart.so: start.cpp\n\tg++ -fPIC -shared start.cpp -o libstart.so\n' >tree/Makefile
    probe predict tree
    expect_finding severity=error certainty=proved symbol=_Z4lostv
    expect_json '.unchecked == []'
}

test_fresh_objects_are_kept_and_stale_ones_are_not() {
    write_project
    echo '#define SEVEN 7' >tree/seven.h
    printf '#include "../seven.h"\nint more7(void) { return SEVEN; }\n' >tree/more/7.c
    configure_project
    probe predict build
    expect_clean
    ninja -C build
    probe predict build
    expect_clean
    expect_json '.units | .compiled == 0 and .reused == 10'

    # The device link in the build folder was made from the old object.
    touch tree/main.cu
    printf 'int seven(void);\n#define SEVEN seven()\n' >tree/seven.h
    probe predict build
    expect_errors undefined-symbol
    expect_finding symbol=seven
    expect_json '.units.reused == 8'
}

run_tests
