# shellcheck shell=bash
# What the examples of a page take for granted. scene_PAGE fills the folder in which they run, and a
# page without one starts in examples/tiny-mpi, as it would come out of a tarball.

make_tiny_mpi() {
    cp -R "$TOP/examples/tiny-mpi/." .
    chmod -R u+w .
    autoreconf --install
}

default_scene() {
    needs autoreconf libtoolize gcc make jq
    cp -a "$(shared tiny-mpi make_tiny_mpi)/." .
}

scene_README() {
    needs autoreconf libtoolize gcc make
    cp -RL "$TOP/examples" .
    chmod -R u+w .
}

scene_install() { :; }

# A program that needs libtop.a, which needs libbase.a.
scene_link() {
    needs gcc ar make
    echo 'int top(void); int main(void) { return top(); }' >main.c
    echo 'int base(void); int top(void) { return base(); }' >top.c
    echo 'int base(void) { return 0; }' >base.c
    gcc -c main.c top.c base.c
    ar rc libtop.a top.o
    ar rc libbase.a base.o
}

# A CMake project whose library lacks a source.
scene_build() {
    needs gcc cmake make patch
    echo 'int solve(void); int main(void) { return solve(); }' >main.c
    echo 'int reduce(void); int solve(void) { return reduce(); }' >solve.c
    echo 'int reduce(void) { return 0; }' >reduce.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(demo C)' \
        'add_library(solver solve.c)' 'add_executable(app main.c)' \
        'target_link_libraries(app PRIVATE solver)' >CMakeLists.txt
    cmake -B build
}

scene_patches() {
    needs nvcc gcc make patch
    nvcc --version | grep -q 'release 13' || skip "the toolkit is not CUDA 13"
    printf '%s\n' '#include <cuda_runtime_api.h>' 'int wait_for_gpu(void) { return cudaThreadSynchronize(); }' >wait.c
    printf '%s\n' "CFLAGS = -I$CUDA/include -Werror=implicit-function-declaration" 'all: wait.o' >Makefile
}

scene_explain() {
    scene_link
    echo 'app: ; gcc main.o -o app' >Makefile
    make 2>&1 | sed 's/^/> /' >mail.txt
}

# A runtime that renames an entry point, and a plugin that was built against the old one.
scene_diff() {
    needs gcc
    local library=(gcc -shared -fPIC -xc - '-Wl,-soname,libgpurt.so.1' -o)
    mkdir old new site
    echo 'void gpuGetProperties_v2(void) {}' | "${library[@]}" old/libgpurt.so.1
    echo 'void gpuGetProperties(void) {}' | "${library[@]}" new/libgpurt.so.1
    echo 'void gpuGetProperties_v2(void); void query(void) { gpuGetProperties_v2(); }' >hurt.c
    gcc -shared -fPIC hurt.c old/libgpurt.so.1 -o site/mca_btl_hurt.so
}

scene_packaging() {
    needs gcc jq parallel zip
    "$CUDA_PROBE" --version | grep -q '^Packages: read' || skip "built without libarchive"
    mkdir -p PREFIX/bin
    echo 'int main(void) { return 0; }' | gcc -xc - -o PREFIX/bin/app
    mkdir dist example-1.dist-info
    echo 'Name: example' >example-1.dist-info/METADATA
    echo 'PREFIX/bin/app,,' >example-1.dist-info/RECORD
    zip -qr dist/example-1-py3-none-any.whl PREFIX example-1.dist-info
    echo PREFIX >prefixes.txt
    export PARALLEL_HOME=$PWD
}

# The CMake example, with build files for the other two beside it.
scene_cmake_meson_make() {
    needs nvcc gcc cmake make meson ninja
    cp "$TOP"/examples/cuda-cmake/* .
    chmod u+w ./*
    printf '%s\n' "project('filter', 'c')" "shared_library('taps', 'taps.c')" >meson.build
    printf '%s\n' "CFLAGS = -I$CUDA/include" "LDLIBS = -L$CUDA/lib64 -lcufft" \
        'demo: demo.o filter.o taps.o' >Makefile
}
