#!/usr/bin/env bash
# A failed log is never clean, a harmless line is never an error, and one cause is one finding.
# shellcheck disable=SC2016 # the backquotes are the linker's
. "$(dirname "$0")/lib.sh"

expect_one_finding() { expect_json '.findings | length == 1'; }

test_a_last_line_that_complains_is_not_clean() {
    local line
    for line in 'launcher: unable to reach node7' 'linker: unknown option: -frob' \
        '[41.2] mymodule: Unknown symbol frob (err -2)' 'solver: access denied' \
        'E0102 10:11:12.000 7 dnn.cc:9] the library is 7.2' 'ld: warning: libgrid.so.2, needed by libtop.so, not found'; do
        explain_lines 'starting' "$line"
        expect_status 3
    done
}

test_a_harmless_warning_hides_no_other_failure() {
    local warning=('WARNING: There was an error initializing an OpenFabrics device.' '  It cannot be used.' '----------------')
    explain_lines "${warning[@]}" 'rank 0 is done'
    expect_status 0
    explain_lines "${warning[@]}" 'solver: cannot read the mesh'
    expect_status 3
    explain_lines 'solver: cannot read the mesh' "${warning[@]}"
    expect_status 3
    explain_lines "${warning[@]}" 'solver: cannot read the mesh' "${warning[@]}"
    expect_status 3
}

test_many_libraries_before_the_first_object() {
    means library-order -lgrid "cc -o app -lgrid $(printf -- '-lpart%s ' {a..k})solve.o" "$(undefined open_mesh)"
}

test_an_mpi_of_another_name_stands_too_early() {
    means library-order msmpi.lib 'gcc -o app /c/mpi/msmpi.lib solve.o' "$(undefined MPI_Init)"
    means library-order -lmpich 'gcc -o app -lmpich solve.o' "$(undefined MPI_Init)"
}

test_the_main_function_of_a_fortran_compiler_is_one_finding() {
    means bad-flag -nofor-main "ld: solve.c:(.text+0x0): multiple definition of \`main'; for_main.o:for_main.c:(.text+0x0): first defined here" \
        "for_main.c:(.text+0x19): undefined reference to \`MAIN__'"
    expect_json '.findings | length == 1'
}

test_a_parallel_job_that_writes_into_a_message() {
    explain_lines "$(undefined grid_open)" 'ld: libgrid.so: undefined reference to collect2: error: ld returned 1 exit status'
    expect_json '[.findings[].symbols[]] == ["grid_open"]'
}

test_a_file_is_in_no_component_for_its_first_word_alone() {
    explain_lines "pmix_net.c:9:5: error: unused variable 'n' [-Werror=unused-variable]"
    expect_json '.findings[0].component == null'
    explain_lines "btl_tcp.c:9:5: error: unused variable 'n' [-Werror=unused-variable]"
    expect_json '.findings[0].component == "btl-tcp"'
}

test_this_machines_system_libraries_are_no_cause_for_a_log() {
    explain_lines 'ld: cannot find -lstdc++'
    expect_errors search-path
    never_advises 'libstdc...so'
}

test_an_undeclared_function_is_not_silenced_under_werror() {
    means compile-error 'include the header' "a.c:9:5: error: implicit declaration of function 'swap_halo' [-Werror=implicit-function-declaration]"
}

test_the_compiler_behind_a_wrapper() {
    means not-installed icpx '/opt/mpi/bin/mpiicpc: line 546: icpc: command not found'
    means not-installed MPICH_CC '/opt/env/bin/mpicc: line 301: x86_64-conda-linux-gnu-cc: command not found'
}

test_a_file_of_another_project_is_no_component() {
    means version-mismatch hwloc "src/pm/hydra/topo_hwloc.c:9:5: error: 'HWLOC_OBJ_L1CACHE' undeclared here (not in a function)"
    expect_flags
}

test_counts_and_measures_are_no_complaints() {
    explain_lines 'L2 error = 1.2e-08' '0 errors' 'FAILED: 0' 'gcc -Werror -c error.c'
    expect_clean
}

test_the_source_that_a_warning_quotes_is_no_complaint() {
    local compiler
    printf '%s\n' 'void f() {' '    const char *why = "open failed: CUDA error";' '}' | tee main.cpp >main.cu
    for compiler in 'g++ -Wall main.cpp' 'clang++ -Wall main.cpp' 'nvcc main.cu'; do
        command -v "${compiler%% *}" >/dev/null || continue
        $compiler -c 2>build.log
        grep failed build.log
        probe explain build.log
        expect_clean
    done
}

test_routine_lines_of_nccl_are_no_errors() {
    local info='n1:7:7 [0] NCCL INFO NET/Plugin: libnccl-net.so: cannot open shared object file: No such file or directory'
    explain_lines "$info"
    expect_clean
    means version-mismatch driver "$info" "n1:7:7 [0] NCCL WARN Cuda failure 'CUDA driver version is insufficient for CUDA runtime version'"
    expect_one_finding
}

test_a_configure_step_that_passes_may_complain() {
    explain_lines 'checking for gcc... gcc' './configure: line 90: mpicc: command not found' \
        'configure: XPMEM - failed to open the requested location' 'config.status: creating Makefile'
    expect_clean
    explain_lines '-- The C compiler identification is GNU' 'CMake Warning (dev) in CMakeLists.txt:' \
        '  CUDA_ARCHITECTURES is empty for target "app".' '-- Build files have been written to: /src/build'
    expect_clean
}

test_a_symptom_gives_way_to_a_cause() {
    means mpi-mismatch mpi.h 'Fatal error in PMPI_Comm_size: Invalid communicator'
    means library-not-found libgrid 'Fatal error in PMPI_Comm_size: Invalid communicator' \
        './app: error while loading shared libraries: libgrid.so.2: cannot open shared object file: No such file or directory'
}

test_the_tools_own_words_count_before_a_guess() {
    local tests=('checking for hwloc.h... yes' 'checking for hwloc_topology_init... no' 'configure: error: hwloc not found')
    means missing-runtime 'HPC compilers' "${tests[@]}" 'ld: /sw/lib/libhwloc.so: undefined reference to `__acc_compiled'\'
    means not-installed hwloc 'configure: error: PMIx requires hwloc, which was not found'
    means not-installed MPI 'configure: error: could not find an MPI library for --enable-mpi'
    expect_flags
    means search-path ibverbs 'configure: error: libibverbs is missing; did you give --with-verbs-dir=?'
    expect_flags
}

test_what_the_log_shows_to_be_there_is_not_called_absent() {
    means not-installed 'cannot use it' '-- Could NOT find MPI_CXX (missing: MPI_CXX_WORKS)' 'CMake Error at CMakeLists.txt:4 (message):' \
        '  Could NOT find MPI (missing: MPI_CXX_FOUND)'
    explain_lines 'checking for ucp/api/ucp.h... yes' 'configure: error: UCX support requires a C11 compiler'
    expect_status 3
}

test_a_paste_that_starts_below_cmakes_heading() {
    means not-installed Fortran 'Could NOT find MPI (missing: MPI_Fortran_FOUND) (found version "3.1")'
    explain_lines 'CMake Warning at CMakeLists.txt:9 (find_package):' '  Could NOT find Doxygen' '-- Build files have been written to: /b'
    expect_clean
}

test_one_missing_package_in_many_sources() {
    explain_lines {halo,grid,sum}'.c:1:10: fatal error: ucp/api/ucp.h: No such file or directory'
    expect_one_finding
    expect_finding fix=libucx-dev
}

test_one_flag_for_many_objects() {
    means not-pic FCFLAGS '  FCLD     libgrid.la' \
        'ld: .libs/'{halo,sum}'_f08.o: relocation R_X86_64_32S against `.rodata'\'' can not be used when making a shared object; recompile with -fPIC'
    expect_one_finding
}

test_plugins_of_another_release_are_one_finding() {
    means version-mismatch RTLD_GLOBAL \
        'unable to open mca_shmem_posix: /sw/lib/openmpi/mca_shmem_posix.so: undefined symbol: opal_show_help (ignored)' \
        'unable to open mca_shmem_mmap: /sw/lib/openmpi/mca_shmem_mmap.so: undefined symbol: opal_show_help (ignored)'
    expect_one_finding
}

test_a_way_round_a_part_that_will_not_compile() {
    means removed-api gdr_copy_from_mapping "make[4]: Entering directory '/src/ucx/src/uct/cuda/gdr_copy'" \
        "gdr_copy_ep.c:9:5: error: implicit declaration of function 'gdr_copy_from_bar' [-Werror=implicit-function-declaration]"
    expect_flags --without-gdrcopy
}

test_version_advice_points_the_right_way() {
    means removed-api 'or earlier' "info.c:9:5: error: too few arguments to function 'ucs_config_parser_print_opts'"
    never_advises '1.19 or later'
    means version-mismatch 'or later' "info.c:9:5: error: too many arguments to function 'ucs_config_parser_print_opts'"
    means version-mismatch 'PMIx 4' 'ld: /sw/lib/libopen-pal.so: undefined reference to `PMIx_Info_load'\'
    never_advises misspelled
    means version-mismatch libucc 'ld: /sw/lib/libmpi.so: undefined reference to `ucc_init_version'\'
}

test_an_intrinsic_of_a_later_gpu() {
    means gpu-architecture sm_61 'dot.cu(5): error: identifier "__dp4a" is undefined'
}

test_the_linker_of_conda_and_a_library_of_the_system() {
    means library-not-found "conda's linker" '/opt/conda/compiler_compat/ld: /usr/lib/libmpi.so: undefined reference to `opal_list_t_class'\'
}

test_what_the_name_alone_leaves_open_is_said() {
    means removed-api 'not linked' 'ImportError: /app/sparse.so: undefined symbol: cusparseScsrgemm'
    means mpi-mismatch 'another release' 'ImportError: /env/site-packages/mpi4py/MPI.so: undefined symbol: ompi_mpi_errors_abort'
}

test_where_a_missing_library_comes_from() {
    local absent='cannot open shared object file: No such file or directory'
    means library-not-found 'development package' "libibverbs.so: $absent"
    never_advises MPI
    means library-not-found 'it comes with MPICH' "libmpi.so.12: $absent"
}

test_the_library_of_nvml_on_windows() {
    means missing-library nvml.lib 'main.obj : error LNK2019: unresolved external symbol __imp_nvmlInit_v2 referenced in function main'
}

test_an_older_gcc_helps_with_the_malloc_attribute() {
    explain_lines '/usr/include/stdlib.h(566): error: attribute "__malloc__" does not take arguments'
    expect_finding fix=-ccbin
    never_advises 'does not help'
}

test_an_error_as_wide_as_a_terminal_is_not_joined_to_its_source_line() {
    explain_lines "bad.c:1:1: error: expected declaration specifiers or ‘...’ at end of input" \
        '    1 | int x(' '      | ^~~'
    expect_status 3
}

test_a_known_name_at_the_end_of_a_path() {
    explain_lines 'Cannot open configuration file /opt/old/share/openmpi/mpicc-wrapper-data.txt'
    expect_finding 'says=under another prefix'
    explain_lines "nvlink fatal   : Could not open input file '/usr/bin/crt/link.stub'"
    expect_finding 'says=the rest of its toolkit'
    explain_lines 'HYDU_create_process (launch.c:74): execvp error on file /opt/mpich/bin/hydra_pmi_proxy (Permission denied)'
    expect_finding 'says=does not find its daemon'
}

run_tests
