#!/usr/bin/env bash
# One plain failure for each cause, under every linker that is installed and that fails on it.
# shellcheck disable=SC2317 # each check() is called through each_linker
. "$(dirname "$0")/common.sh"

# each_linker CHECK COMMAND...: links with each linker, and calls the function CHECK on the report.
each_linker() {
    local linker
    for linker in bfd gold lld mold; do
        command -v "ld.$linker" >/dev/null || continue
        rm -f app
        link "$2" "-fuse-ld=$linker" "${@:3}"
        [[ $linker != bfd && $STATUS == 0 ]] || "$1"
    done
}

test_missing_object_from_a_source() {
    mkdir src
    printf '/* pack() is elsewhere */\nstatic int pack(void) { return 1; }\n' >other.c
    printf 'int\npack(void)\n{\n    return 0;\n}\n' >src/pack.c
    caller pack
    check() {
        expect_errors missing-object
        expect_finding symbol=pack fix=src/pack.c certainty=likely
        expect_mended app
    }
    each_linker check gcc main.o -o app
}

test_missing_object_in_a_shared_library() {
    library libsend.so 'int stage(void); int post(void) { return stage(); }'
    echo 'int stage(void) { return 0; }' >stage.c
    caller post
    check() {
        expect_errors missing-object
        expect_finding file=libsend.so 'fix=add its object to libsend.so'
        expect_unmended
    }
    each_linker check gcc main.o -L. -lsend -o app
}

test_missing_library_of_the_system() {
    caller cbrt
    check() {
        expect_errors missing-library
        expect_finding 'fix=add -lm to'
        expect_mended app
    }
    each_linker check gcc main.o -o app
}

test_missing_library_that_no_table_knows() {
    [[ $(gcc -print-file-name=libelf.so) == /* ]] || skip 'no libelf'
    caller elf_version
    link gcc main.o -o app
    expect_errors missing-library
    expect_finding fix=-lelf
    expect_mended app
}

test_missing_runtime() {
    object main.cpp $'#include <string>\nint main(int, char **v) { return std::string(*v).empty(); }' g++
    check() {
        expect_errors missing-runtime
        expect_json '.findings | length == 1'
        expect_mended app
    }
    each_linker check gcc main.o -o app
}

test_library_order() {
    library libbase.a 'int base(void) { return 0; }'
    library libtop.a 'int base(void); int top(void) { return base(); }'
    caller top
    check() {
        expect_errors library-order
        expect_finding 'fix=move -lbase after -ltop'
        expect_mended app
    }
    each_linker check gcc main.o -L. -lbase -ltop -o app
}

test_search_path_of_the_toolkit() {
    needs nvcc
    caller cuInit
    check() {
        expect_errors search-path
        expect_finding fix=stubs
        expect_mended app
    }
    each_linker check gcc main.o -lcuda -o app
}

test_search_path_with_the_file_name_after_l() {
    library libgrid.so 'int grid(void) { return 0; }'
    caller grid
    check() {
        expect_errors search-path
        expect_finding 'fix=replace -llibgrid.so with -lgrid'
        expect_mended app
    }
    each_linker check gcc main.o -L. -llibgrid.so -o app
}

test_library_not_found_for_the_driver() {
    needs nvcc
    [[ $(gcc -print-file-name=libcuda.so.1) == libcuda.so.1 ]] || skip 'a driver is installed'
    library libgpu.so 'int cuInit(void); int gpu(void) { return cuInit(); }' "-L$CUDA/lib64/stubs" -lcuda
    caller gpu
    link gcc main.o -L. -lgpu -o app
    expect_errors library-not-found
    expect_finding symbol=cuInit 'fix=stubs -lcuda'
    expect_mended app
}

test_version_mismatch_with_a_newer_release_at_hand() {
    library old/libsolve.so 'int solve(void) { return 0; }'
    library new/libsolve.so 'int solve(void) { return 0; } int solve_async(void) { return 0; }'
    caller solve solve_async
    check() {
        expect_errors version-mismatch
        expect_finding symbol=solve_async fix=new/libsolve.so
        expect_mended app
    }
    each_linker check gcc main.o -Lold -lsolve -o app
}

test_version_mismatch_of_an_entry_point() {
    library libplan.so 'int planCreate_v3(void) { return 0; }'
    caller planCreate_v2
    check() {
        expect_errors version-mismatch
        expect_finding 'fix=recompile main.c with' fix=planCreate_v3
    }
    each_linker check gcc main.o -L. -lplan -o app
}

test_version_mismatch_of_an_object_from_an_old_nvcc() {
    library rt/libcudart.so 'int __cudaRegisterFatBinary(void) { return 0; }'
    caller __cudaRegisterFatBinary cudaSetupArgument
    link gcc main.o -Lrt -lcudart -o app
    expect_errors version-mismatch
    expect_finding symbol=cudaSetupArgument 'says=CUDA 10.1'
}

test_removed_api() {
    library rt/libcudart.so 'int cudaDeviceSynchronize(void) { return 0; }'
    caller cudaThreadSynchronize cudaBindTexture2D shrLog
    check() {
        expect_errors removed-api
        expect_finding 'fix=replace cudaThreadSynchronize with cudaDeviceSynchronize in main.c:1' fix=cudaCreateTextureObject
        expect_finding symbol=shrLog
    }
    each_linker check gcc main.o -Lrt -lcudart -o app
}

test_removed_library_that_nothing_uses() {
    object main.c 'int main(void) { return 0; }'
    check() {
        expect_errors removed-api
        expect_mended app
    }
    each_linker check gcc main.o -lcublas_device -o app
}

test_wrong_architecture_with_the_right_one_nearby() {
    needs aarch64-linux-gnu-gcc
    library native/libio.so 'int io(void) { return 0; }'
    mkdir board
    aarch64-linux-gnu-gcc -shared -nostdlib -xc - -o board/libio.so <<<'int io(void) { return 0; }'
    caller io
    check() {
        expect_errors wrong-architecture
        expect_finding file=board/libio.so fix=-Lnative
        expect_mended app
    }
    each_linker check gcc main.o -Lboard -lio -o app
}

test_wrong_architecture_of_several_objects_is_one_finding() {
    object a.c 'int a(void) { return 0; }' gcc -m32 || skip 'no -m32'
    object b.c 'int b(void) { return 0; }' gcc -m32
    caller a b
    check() {
        expect_errors wrong-architecture
        expect_json '.findings | length == 1'
    }
    each_linker check gcc main.o a.o b.o -o app
}

test_c_linkage_of_a_name_that_glibc_once_had() {
    object kernel.cpp $'\nint step() { return 0; }' g++
    caller step
    check() {
        expect_errors c-linkage
        expect_finding 'fix=declare step extern "C" in kernel.cpp:2'
    }
    each_linker check g++ main.o kernel.o -o app
}

test_fortran_name() {
    needs gfortran
    object wrap.c 'void gpuWait(void) {}'
    object main.f90 $'program p\ncall gpuWait()\nend program' gfortran
    check() {
        expect_errors fortran-name
        expect_finding symbol=gpuwait_ 'fix=main.f90:2' 'fix=name="gpuWait"'
    }
    each_linker check gfortran main.o wrap.o -o app
}

test_cxx_abi_of_a_return_type() {
    object name.cpp $'#include <string>\nstd::string name() { return "x"; }' g++ -D_GLIBCXX_USE_CXX11_ABI=0
    object main.cpp $'#include <string>\nstd::string name(); int main() { return name().empty(); }' g++
    check() {
        expect_errors cxx-abi
        expect_finding 'fix=recompile main.cpp with -D_GLIBCXX_USE_CXX11_ABI=0'
    }
    each_linker check g++ main.o name.o -o app
}

test_cxx_abi_of_llvms_library() {
    object list.cpp 'namespace std { inline namespace __1 { template <class> struct vector; void grow(); } }
int count(std::vector<int> *) { std::grow(); return 0; }' g++
    object main.cpp 'namespace std { template <class> struct vector; }
int count(std::vector<int> *); int main() { return count(0); }' g++
    check() {
        expect_errors cxx-abi
        expect_finding symbol=_Z5countPSt6vectorIiE fix=-stdlib=libc++
    }
    each_linker check g++ main.o list.o -o app
}

test_signature_mismatch_of_a_method() {
    object grid.cpp 'struct Grid { Grid(long); int size(); }; Grid::Grid(long) {} int Grid::size() { return 0; }' g++
    object main.cpp 'struct Grid { Grid(int); int size() const; }; int main() { return Grid(1).size(); }' g++
    check() {
        expect_errors signature-mismatch
        expect_finding symbol=_ZNK4Grid4sizeEv symbol=_ZN4GridC1Ei 'says=Grid::Grid(long)'
    }
    each_linker check g++ main.o grid.o -o app
}

test_hidden_symbol_that_is_static() {
    object util.cpp 'static int tune() { return 0; } int use() { return tune(); }' g++
    object main.cpp 'int tune(); int main() { return tune(); }' g++
    check() {
        expect_errors hidden-symbol
        expect_finding fix=util.cpp:1 fix=static
    }
    each_linker check g++ main.o util.o -o app
}

test_hidden_symbol_that_a_library_calls_back() {
    library libcall.so 'int hook(void); int call(void) { return hook(); }'
    object hook.c 'int hook(void) { return 0; }' gcc -fvisibility=hidden
    caller call
    check() {
        expect_errors hidden-symbol
        expect_finding file=libcall.so fix=hook.c:1
    }
    each_linker check gcc main.o hook.o -L. -lcall -o app
}

test_duplicate_symbol() {
    object a.cpp 'int twice(int) { return 0; } int main() {}' g++
    object b.cpp $'\nint twice(int) { return 1; }' g++
    check() {
        expect_errors duplicate-symbol
        expect_finding symbol=_Z5twicei 'says=a.o (a.cpp:1) and b.o (b.cpp:2)'
    }
    each_linker check g++ a.o b.o -o app
}

test_duplicate_symbol_of_an_object_named_twice() {
    object main.c 'int main(void) { return 0; }'
    check() {
        expect_errors duplicate-symbol
        expect_mended app
    }
    each_linker check gcc main.o ./main.o -o app
}

test_mpi_mismatch() {
    needs mpicc
    mpicc --showme:version 2>&1 | grep -q 'Open MPI' || skip 'no Open MPI'
    library other/libmpich.so 'int MPI_Init(void) { return 0; } int MPI_Barrier(void) { return 0; }'
    object main.c $'#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Barrier(MPI_COMM_WORLD); }' mpicc
    check() {
        expect_errors mpi-mismatch
        expect_json '.mended_command | contains("-lmpich") | not'
        expect_mended app
    }
    each_linker check gcc main.o -Lother -lmpich -o app
}

test_mpi_mismatch_the_other_way_round() {
    library other/libmpi.so 'int MPIR_Breakpoint, MPIR_being_debugged, MPIR_proctable, ompi_mpi_comm_world;
int MPI_Init(void) { return 0; }'
    caller MPI_Init MPIR_Dup_fn
    link gcc main.o -Lother -lmpi -o app
    expect_errors mpi-mismatch
    expect_finding 'says=other/libmpi.so is Open MPI'
}

test_not_pic_in_a_program() {
    [[ $(uname -m) == x86_64 ]] || skip 'not x86-64'
    object main.c 'int count; int *volatile p; int main(void) { p = &count; return 0; }' gcc -fno-pic
    check() {
        expect_errors not-pic
        expect_finding 'fix=recompile main.c with -fPIC'
        expect_mended app
    }
    each_linker check gcc -pie main.o -o app
}

test_too_large() {
    [[ $(uname -m) == x86_64 ]] || skip 'not x86-64'
    object fields.c 'char u[1500 << 20], v[1500 << 20], w[1500 << 20];' gcc
    object main.c 'extern char u[], v[], w[]; int main(void) { return *u + *v + *w; }' gcc
    check() {
        expect_errors too-large
        expect_finding 'says=u takes 1500 MiB in fields.o' fix=-mcmodel=medium
    }
    each_linker check gcc main.o fields.o -o app
}

test_bad_flag_of_nvcc_given_to_gcc() {
    object main.c 'int main(void) { return 0; }'
    link gcc -arch=sm_90 -Xcompiler -fopenmp -gencode arch=compute_90,code=sm_90 main.o -o app
    expect_errors bad-flag
    expect_json '.mended_command == "gcc -fopenmp main.o -o app"'
}

test_not_installed() {
    caller absent
    check() {
        expect_errors not-installed
        expect_unmended
    }
    each_linker check gcc main.o -lnot-anywhere -o app
}

test_dropping_a_library_does_not_count_as_mending_a_shared_library() {
    caller absent
    link gcc -shared main.o -lnot-anywhere -o libx.so
    expect_errors not-installed
    expect_unmended
}

test_undefined_symbol() {
    object halo.c 'int exchange_halo(void) { return 0; }'
    caller exchange_hallo
    check() {
        expect_errors undefined-symbol
        expect_finding 'fix=nearest defined name is exchange_halo'
    }
    each_linker check gcc main.o halo.o -o app
}

test_undefined_symbol_under_a_false_condition() {
    object gpu.c $'#ifdef HAVE_CUDA\nint upload(void) { return 0; }\n#endif'
    caller upload
    link gcc main.o gpu.o -o app
    expect_errors undefined-symbol
    expect_finding 'says=gpu.c:2 has a definition of upload that its object lacks'
}

test_more_symbols_than_lld_lists() {
    needs ld.lld
    library libmany.a "$(printf 'int f%s(void) { return 0; }' {1..40})"
    caller f{1..40}
    link gcc -fuse-ld=lld main.o -o app
    expect_json '.findings | length == 1 and (.[0].symbols | length == 40)'
}

run_tests
