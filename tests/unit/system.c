/* Tests of src/system: parsing the output of mpicc and nvcc, and CUDA versions. */
#include "system/nvcc.h"
#include "system/release.h"
#include "unit.h"

static void a_wrapper_shows_its_compiler_and_libraries(void **state)
{
    const Mpi mpi = mpi_parse_command(
        *state, "ccache icx -I\"/a b/include\" -L\"/a b/lib\" -L /c -Xlinker -rpath -lmpi -l");
    assert_string_equal(mpi.compiler, "icx");
    assert_string_equal(strings_join(*state, &mpi.library_dirs, ":"), "/a b/lib:/c");
    assert_string_equal(strings_join(*state, &mpi.libraries, ":"), "mpi");
    assert_null(mpi_parse_command(*state, "-L/opt/cray/lib -lmpi_gnu").compiler);
}

static void a_dry_run_shows_the_folders_of_nvcc(void **state)
{
    NvccSetup setup;
    assert_true(nvcc_parse_dryrun(*state,
                                  "#$ _HERE_=/c d/bin\n#$ INCLUDES=\"-I/c d/bin/../include\"  \n"
                                  "#$ LIBRARIES=  \"-L/c d/lib/stubs\" \"-L/c d/lib\"\n",
                                  &setup));
    assert_string_equal(setup.bin_dir, "/c d/bin");
    assert_string_equal(strings_join(*state, &setup.include_dirs, ":"), "/c d/include");
    assert_string_equal(strings_join(*state, &setup.library_dirs, ":"), "/c d/lib/stubs:/c d/lib");
    assert_false(nvcc_parse_dryrun(*state, "nvcc: not found\n", &setup));
}

static void architectures_are_known_by_number_and_suffix(void **state)
{
    const Strings known = strings_of(*state, "sm_80", "sm_90", "sm_100");
    static const char *const taken[] = {"compute_80", "sm_90a", "sm_100f", "lto_90", "native"};
    static const char *const refused[] = {"sm_52", "sm_80a", "sm_90f", "sm_91", "compute_120"};
    array_each (name, taken)
        assert_true(nvcc_accepts(&known, *name));
    array_each (name, refused)
        assert_false(nvcc_accepts(&known, *name));
    assert_string_equal(nvcc_nearest(&known, "sm_91"), "sm_90");
}

static void a_header_defines_its_release(void **state)
{
    const unsigned release = release_in_header("#if defined(CUDART_VERSION)\n"
                                               "#define CUDART_VERSION_X 1\n"
                                               "# define\tCUDART_VERSION  12060\r\n");
    assert_string_equal(release_name(*state, release), "12.6");
    assert_int_equal(release_in_header("#define"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_wrapper_shows_its_compiler_and_libraries),
        ARENA_TEST(a_dry_run_shows_the_folders_of_nvcc),
        ARENA_TEST(architectures_are_known_by_number_and_suffix),
        ARENA_TEST(a_header_defines_its_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
