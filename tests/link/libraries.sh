#!/usr/bin/env bash
# Failures that turn on which libraries and flags the line has.
. "$(dirname "$0")/common.sh"

test_an_archive_calls_cublas_under_nvcc() {
    needs nvcc
    library libblas.a 'int cublasCreate_v2(void); int open_blas(void) { return cublasCreate_v2(); }'
    caller open_blas
    link nvcc main.o libblas.a -o app
    expect_errors missing-library
    expect_finding symbol=cublasCreate_v2 fix=-lcublas
    expect_mended app
}

test_nvcc_links_mpi_and_openmp() {
    needs nvcc mpicc
    caller MPI_Init GOMP_parallel
    link nvcc main.o -o app
    expect_errors missing-library missing-runtime
    expect_finding symbol=GOMP_parallel fix=-Xcompiler=-fopenmp
    expect_mended app
}

test_the_cxx_bindings_of_mpi() {
    needs mpicc
    object main.cpp 'namespace MPI { struct Comm { Comm(); }; } int main() { MPI::Comm c; }' g++
    link mpicc main.o -o app
    expect_errors missing-library
    expect_finding fix=OMPI_SKIP_MPICXX
}

test_libraries_before_the_objects() {
    library libpart.so 'int part(void) { return 0; }'
    caller cbrt part
    link gcc -Wl,--as-needed -L. -lpart -lm main.o -o app
    expect_errors library-order
    expect_finding file=main.o 'fix=move -lm after main.o'
    expect_mended app
}

test_three_archives_in_reverse_are_one_finding() {
    library liblow.a 'int low(void) { return 0; }'
    library libmid.a 'int low(void); int mid(void) { return low(); }'
    library libtop.a 'int mid(void); int top(void) { return mid(); }'
    caller top
    link gcc main.o liblow.a libmid.a libtop.a -o app
    expect_json '.findings | length == 1'
    expect_finding cause=library-order 'fix=then move liblow.a after libmid.a'
    expect_mended app
}

test_what_we_add_may_need_a_library_that_was_in_its_place() {
    library libbase.a 'int base(void) { return 0; }'
    library libpool.a 'int base(void); int pool(void) { return base(); }'
    caller pool
    link gcc main.o libbase.a -o app
    expect_errors missing-library
    expect_finding 'fix=then move libbase.a after -lpool'
    expect_mended app
    rm app libpool.a
    object pool.c 'int base(void); int pool(void) { return base(); }'
    link gcc main.o libbase.a -o app
    expect_errors missing-object
    expect_json '.mended_command == "gcc main.o pool.o libbase.a -o app"'
}

test_an_underlinked_shared_library() {
    library libnoise.so 'double cbrt(double); int noise(int n) { return cbrt(n); }'
    caller noise
    link gcc main.o -L. -lnoise -o app
    expect_errors missing-library
    expect_finding file=libnoise.so 'fix=link libnoise.so itself'
    expect_mended app
}

test_a_prebuilt_library_needs_an_old_runtime() {
    library old.so 'int cudaMalloc(void) { return 0; }' -Wl,-soname,libcudart.so.7.5
    library libvendor.so 'int cudaMalloc(void); int vendor(void) { return cudaMalloc(); }' old.so
    rm old.so
    caller vendor
    link gcc main.o -L. -lvendor -o app
    expect_errors library-not-found
    expect_finding symbol=cudaMalloc fix=libcudart.so.7.5
}

test_new_headers_and_an_old_runtime() {
    library old/libcudart.so 'int cudaFree(void) { return 0; }'
    caller cudaFree cudaMallocAsync
    link gcc main.o -Lold -lcudart -o app
    expect_errors version-mismatch
    expect_finding symbol=cudaMallocAsync 'says=came with CUDA 11.2'
}

test_a_library_that_is_gone_names_its_calls() {
    caller cutCheckCmdLineFlag cutStartTimer
    link gcc main.o -lcutil_x86_64 -o app
    expect_json '.findings | length == 1'
    expect_finding cause=removed-api symbol=cutStartTimer fix=cudaEventCreate
}

test_the_sdks_archive_lies_above_the_sample_under_another_name() {
    library sdk/lib/libcutil_x86_64.a 'int cutCreateTimer(void) { return 0; }'
    mkdir -p sdk/src/sample && touch sdk/Makefile && cd sdk/src/sample
    caller cutCreateTimer
    link gcc main.o -lcutil -o app
    expect_errors search-path
    expect_finding 'fix=-L../../lib -lcutil_x86_64'
    expect_mended app
}

test_a_home_folder_is_no_project() {
    library other/libpart.a 'int part(void) { return 0; }'
    mkdir .git mine && cd mine
    caller part
    HOME=$WORK link gcc main.o -o app
    expect_errors undefined-symbol
}

test_an_archive_is_asked_for_with_bstatic() {
    library lib/libpart.so 'int part(void) { return 0; }'
    library lib/libpart_static.a 'int part(void) { return 0; }'
    caller part
    link gcc main.o -Llib -Wl,-Bstatic -lpart -Wl,-Bdynamic -o app
    expect_errors search-path
    expect_finding fix=-lpart_static
    expect_mended app
}

test_a_file_is_added_after_a_forced_language() {
    library libpart.so.2 'int part(void) { return 0; }'
    echo 'int part(void); int main(void) { return part(); }' >main.txt
    link gcc -x c main.txt -o app
    expect_errors missing-library
    expect_mended app
}

test_a_library_linked_without_shared() {
    object part.c 'int host(void); int part(void) { return host(); }'
    link gcc part.o -o libpart.so
    expect_errors undefined-symbol
    expect_finding symbol=main fix=-shared
    expect_mended libpart.so
}

test_no_installed_library_supplies_main() {
    library site/libtest_main.a 'int main(void) { return 0; }'
    mkdir project && cd project
    object part.c 'int part(void) { return 0; }'
    link gcc part.o "-L$WORK/site" -o app
    expect_errors undefined-symbol
    expect_unmended
}

test_an_archive_of_32_bits() {
    [[ $(uname -m) == x86_64 ]] || skip 'no x86-64'
    object old.c 'int old(void) { return 0; }' gcc -m32
    ar rcs libold.a old.o && rm old.o
    caller old
    link gcc main.o -L. -lold -o app
    expect_errors wrong-architecture
    expect_finding 'fix=rebuild libold.a for x86-64'
}

test_an_archive_without_pic_in_a_module() {
    [[ $(uname -m) == x86_64 ]] || skip 'no x86-64'
    object core.c 'int count; int core(void) { return ++count; }' gcc -fno-pic
    ar rcs libcore.a core.o
    object module.c 'int core(void); int module(void) { return core(); }'
    link gcc -shared module.o libcore.a -o module.so
    expect_errors not-pic
    expect_finding 'fix=recompile core.c with -fPIC'
}

test_several_host_flags_for_nvcc_are_one_finding() {
    needs nvcc
    object main.c 'int main(void) { return 0; }'
    echo '-fopenmp -fno-common -funroll-loops -rdynamic' >flags
    link nvcc --options-file=flags main.o -o app
    expect_json '.findings | length == 1'
    expect_finding cause=bad-flag 'fix=-Xcompiler -fopenmp' 'fix=-Xcompiler -funroll-loops'
    expect_mended app
}

run_tests
