#!/usr/bin/env bash
# Failures with more than one layer, or in an unusual setting.
. "$(dirname "$0")/common.sh"

test_three_layers_are_mended_one_after_another() {
    object solver/solve.cpp 'extern "C" double cbrt(double); extern "C" int solve() { return *new int + cbrt(*new int); }' g++
    mkdir solver/out && ar rcs solver/out/libsolver.a solver/solve.o && rm solver/solve.*
    caller solve
    link gcc main.o -lsolver -o app
    expect_errors search-path missing-runtime missing-library
    expect_mended app
}

test_archives_that_need_each_other() {
    object a1.c 'int b_one(void); int a_one(void) { return b_one(); }'
    object a2.c 'int a_two(void) { return 0; }'
    library libb.a 'int a_two(void); int b_one(void) { return a_two(); }'
    ar rcs liba.a a1.o a2.o && rm a[12].*
    caller a_one
    link gcc main.o -L. -la -lb -o app
    expect_errors library-order
    expect_mended app
}

test_shared_libraries_before_the_source_on_one_line() {
    library libmesh.so 'int mesh(void) { return 0; }'
    echo 'int mesh(void); int main(void) { return mesh(); }' >main.c
    link gcc -Wl,--as-needed -L. -lmesh main.c -o app
    expect_errors library-order
    expect_finding symbol=mesh file=main.c
    expect_mended app
}

test_a_library_that_only_another_library_names() {
    library deps/libinner.so 'int inner(void) { return 0; }' -Wl,-soname,libinner.so
    library libouter.so 'int inner(void); int outer(void) { return inner(); }' -Ldeps -linner "-Wl,-rpath,$PWD/deps"
    caller inner outer
    link gcc main.o -L. -louter -o app
    expect_errors missing-library
    expect_finding symbol=inner fix=-linner
    expect_mended app
}

test_a_library_that_only_another_library_names_hides_the_function() {
    object core.c '__attribute__((visibility("hidden"))) int tune(void) { return 0; }'
    gcc -shared core.o -o libcore.so
    library libuser.so 'int tune(void); int use(void) { return tune(); }' \
        -Wl,--no-as-needed,-rpath,"$PWD" -L. -lcore
    caller use
    link gcc main.o libuser.so -o app
    expect_errors hidden-symbol
}

test_an_indirect_library_outside_the_project() {
    library site/libinner.so.1 'int inner(void) { return 0; }' -Wl,-soname,libinner.so.1
    library libouter.so 'int inner(void); int outer(void) { return inner(); }' site/libinner.so.1 "-Wl,-rpath,$PWD/site"
    mkdir project && cd project
    caller inner outer
    echo 'int inner(void) { return 1; }' >unrelated.c
    link gcc main.o ../libouter.so -o app
    expect_errors missing-library
    expect_mended app
}

test_a_needed_library_in_another_folder() {
    library deps/libinner.so.2 'int inner(void) { return 0; }' -Wl,-soname,libinner.so.2
    library libouter.so 'int inner(void); int outer(void) { return inner(); }' deps/libinner.so.2
    caller outer
    link gcc main.o -L. -Ldeps -louter -o app
    expect_errors library-not-found
    expect_finding symbol=inner fix=-rpath-link,deps
    expect_mended app
}

test_only_a_versioned_file_as_in_a_python_wheel() {
    library site/nvidia/lib/libwheel.so.12 'int spin(void) { return 0; }' -Wl,-soname,libwheel.so.12
    caller spin
    link gcc main.o -Lsite/nvidia/lib -lwheel -o app
    expect_errors search-path
    expect_finding says=libwheel.so.12
    expect_mended app
}

test_a_static_link_needs_the_static_runtime() {
    needs nvcc
    caller cudaDeviceReset
    link gcc -static main.o "-L$CUDA/lib64" -lcudart -o app
    expect_errors search-path
    expect_finding fix=-lcudart_static
    expect_mended app
}

test_openmp_and_fortran_runtimes_under_gcc() {
    needs gfortran
    object work.f90 $'subroutine work() bind(c)\n!$omp parallel\nprint *, 1\n!$omp end parallel\nend subroutine' gfortran -fopenmp
    caller work
    link gcc main.o work.o -o app
    expect_errors missing-runtime
    expect_finding symbol=GOMP_parallel fix=-fopenmp
    expect_mended app
}

test_fortran_mpi_linked_without_its_wrapper() {
    needs gfortran mpifort
    object main.f90 $'program p\ninteger e\ncall mpi_init(e)\ncall mpi_finalize(e)\nend program' gfortran
    link gfortran main.o -o app
    expect_errors missing-library
    expect_finding symbol=mpi_init_
    expect_mended app
}

test_an_object_left_out_of_an_ide_build() {
    touch .project
    object Debug/src/filter.c 'int filter(void) { return 0; }'
    mkdir -p Debug/app && touch Debug/Makefile && cd Debug/app
    caller filter
    link gcc main.o -o app
    expect_errors missing-object
    expect_mended app
}

test_a_cxx_caller_of_a_c_library() {
    library libprobe.a 'int sample(int n) { return n; }'
    object main.cpp 'int sample(int); int main() { return sample(0); }' g++
    link g++ main.o libprobe.a -o app
    expect_errors c-linkage
    expect_finding symbol=_Z6samplei fix=main.cpp:1
    expect_unmended
}

test_c_calls_a_fortran_module_procedure() {
    needs gfortran
    object grid.f90 $'module grid\ncontains\nsubroutine refine()\nend subroutine\nend module' gfortran
    caller refine_
    link gfortran main.o grid.o -o app
    expect_errors fortran-name
    expect_finding symbol=refine_ fix=grid.f90:3
}

test_a_version_script_hides_a_function() {
    echo '{ global: shown; local: *; };' >exports.map
    object core.c 'int shown(void) { return 0; } int tuned(void) { return 1; }'
    gcc -shared core.o -Wl,--version-script=exports.map -o libcore.so
    caller shown tuned
    link gcc main.o -L. -lcore -o app
    expect_errors hidden-symbol
    expect_finding symbol=tuned fix=core.c:1
    expect_unmended
}

test_a_variable_defined_in_a_header() {
    echo 'int block_size = 256;' >config.h
    object one.c '#include "config.h"'
    object main.c $'#include "config.h"\nint main(void) { return 0; }'
    link gcc main.o one.o -o app
    expect_errors duplicate-symbol
    expect_finding symbol=block_size says=one.o
    expect_unmended
}

test_a_template_instantiated_for_another_type() {
    object sum.cpp 'namespace la { template <class T> T sum(const T *p) { return *p; } template float sum(const float *); }' g++
    object main.cpp 'namespace la { template <class T> T sum(const T *); } int main() { double d = 0; return la::sum(&d); }' g++
    link g++ main.o sum.o -o app
    expect_errors signature-mismatch
    expect_finding 'fix=template double la::sum<double>(double const*);'
}

test_a_library_built_against_a_newer_version_node() {
    echo 'V1 { global: step; };' >old.map
    echo 'V2 { global: step; };' >new.map
    library new/libbase.so 'int step(void) { return 0; }' -Wl,--version-script=new.map,-soname,libbase.so
    library libbase.so 'int step(void) { return 0; }' -Wl,--version-script=old.map,-soname,libbase.so
    library libuser.so 'int step(void); int use(void) { return step(); }' new/libbase.so
    rm -r new
    caller use
    link gcc main.o -L. -luser -lbase -o app
    expect_errors version-mismatch
    expect_finding symbol=step says=V2
}

test_an_mpi_1_call_with_a_library_that_dropped_it() {
    library mpi/libmpi.so 'int MPI_Init(void) { return 0; } int MPI_Type_create_struct(void) { return 0; }'
    caller MPI_Init MPI_Type_struct
    link gcc main.o -Lmpi -lmpi -o app
    expect_errors removed-api
    expect_finding symbol=MPI_Type_struct fix=MPI_Type_create_struct
    expect_unmended
}

test_a_stale_object_for_another_processor() {
    needs aarch64-linux-gnu-gcc
    object stale.c 'int stale(void) { return 0; }' aarch64-linux-gnu-gcc
    caller stale
    link gcc main.o stale.o -o app
    expect_errors wrong-architecture
    expect_finding file=stale.o says=AArch64
}

test_a_misspelled_runtime_call() {
    needs nvcc
    caller cudaDeviceSyncronize
    link gcc main.o "-L$CUDA/lib64" -lcudart -o app
    expect_errors undefined-symbol
    expect_finding fix=cudaDeviceSynchronize
}

test_link_time_optimization_hides_no_names() {
    object impl.cpp 'int tune() { return 0; }' g++ -flto
    object main.c 'int tune(void); int main(void) { return tune(); }' gcc -flto
    link g++ -flto main.o impl.o -o app
    expect_errors c-linkage
    expect_json '.unchecked == []'
}

test_a_thin_archive_that_is_not_linked() {
    object obj/a_member_with_a_long_name.c 'int thin(void) { return 0; }'
    mkdir lib && ar rcsT lib/libthin.a obj/*.o
    caller thin
    link gcc main.o -o app
    expect_errors missing-library
    expect_finding 'fix=-Llib -lthin'
    expect_mended app
}

test_nvcc_is_given_mpi_flags_and_a_versioned_library() {
    needs nvcc
    library libnet.so.40 'int net(void) { return 0; }'
    caller net
    link nvcc main.o -pthread -Wl,-rpath -Wl,/opt/net -Wl,--enable-new-dtags ./libnet.so.40 -o app
    expect_errors bad-flag
    expect_mended app
}

test_a_shared_library_of_sources_without_pic() {
    echo 'int counter; int bump(void) { return ++counter; }' >bump.c
    link gcc -fno-pic -shared bump.c -o libbump.so
    expect_errors not-pic
    expect_mended libbump.so
}

test_the_driver_api_under_lld_and_a_response_file() {
    needs nvcc ld.lld
    caller cuInit cublasCreate_v2
    echo 'main.o -fuse-ld=lld' >objects.rsp
    link gcc @objects.rsp -o app
    expect_errors missing-library
    expect_json '.mended_command | contains("@objects.rsp") and contains("-lcuda ") and contains("-lcublas")'
    expect_mended app
}

run_tests
