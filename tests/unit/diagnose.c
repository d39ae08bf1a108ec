/* Tests the diagnosis of symbols from their names alone, as in a log, and the tables behind it. */
#include "diagnose/diagnose.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "diagnose/symbol_name.h"
#include "unit.h"

/* NAMES are separated by "|". */
static Diagnoses diagnose_names(Arena *arena, const char *names, Stage stage)
{
    const Context context = {.arena = arena, .jobs = 1};
    const Evidence evidence = {&context, .certainty = CERTAINTY_LIKELY, .fails_at = stage};
    const Strings list = str_split(arena, names, "|");
    UnresolvedSymbols undefs = {0};
    vec_each (name, &list)
        vec_push(arena, &undefs, (UnresolvedSymbol){*name, .file = "user.o"});
    return diagnose(&evidence, &undefs);
}

static void names_alone_give_one_cause_and_a_fix(void **state)
{
    static const char *const cases[][3] = {
        {"cudaMalloc|__cudaRegisterFatBinary|_cudaFree@4|__imp_cudaMemcpy", "missing-library",
         "-lcudart"},
        {"cuInit|cuMemAlloc_v2", "missing-library", "stubs -lcuda"},
        {"cudaThreadSynchronize|cudaMalloc", "missing-library", "-lcudart"},
        {"MPI_Init|ompi_mpi_comm_world", "missing-library", "mpicc"},
        {"MPI::Comm::Comm()|ompi_mpi_cxx_op_intercept", "missing-library", "mpicxx"},
        {"operator new(unsigned long)|std::cout|_ZdlPvm|vtable for __cxxabiv1::__class_type_info",
         "missing-runtime", "-lstdc++"},
        {"GOMP_parallel", "missing-runtime", "-fopenmp"},
        {"cudaThreadExit", "removed-api", "cudaDeviceReset"},
        {"MPI_Type_extent", "removed-api", "MPI_Type_get_extent"},
        {"cutStartTimer", "removed-api", "cudaEventCreate"},
        {"cudaGetDeviceProperties_v2", "version-mismatch", "calls cudaGetDeviceProperties"},
        {"__cudaRegisterFatBinaryEnd", "version-mismatch", "CUDA 9.2 or later"},
        {"ompi_mpi_comm_world", "mpi-mismatch", "Open MPI"},
        {"__cudaRegisterLinkedBinary_1a2b_4_k_cu", "missing-device-link", "-dlink"},
        {"__security_cookie|??_7type_info@@6B@", "foreign-object", "MSVC"},
        {"cudaMalloc(void**, unsigned long)", "c-linkage", "extern \"C\""},
        {"cudamalloc_", "fortran-name", "bind(c"},
        {"load[abi:cxx11]()", "cxx-abi", "-D_GLIBCXX_USE_CXX11_ABI=0"},
        {"cudaSolverOfMine|cuddle|cutoff", "undefined-symbol", "define them"},
        {"vtable for Grid", "undefined-symbol", "virtual function of Grid"},
    };
    array_each (each, cases) {
        const Diagnoses diagnoses = diagnose_names(*state, (*each)[0], STAGE_BUILD);
        const Finding *finding = &diagnoses.at[0].finding;
        if (diagnoses.len != 1 || !str_eq(cause_name(finding->cause), (*each)[1]) ||
            !strstr(finding->fixes.at[0].text, (*each)[2]))
            fail_msg("%s: %zu, %s, %s", (*each)[0], diagnoses.len, cause_name(finding->cause),
                     finding->fixes.at[0].text);
    }
}

static void a_fix_suits_the_stage_and_each_name_is_listed_once(void **state)
{
    const Diagnoses diagnoses = diagnose_names(*state, "cufftPlan1d|cufftPlan1d", STAGE_LOAD);
    const Finding *finding = &diagnoses.at[0].finding;
    assert_string_equal(diagnoses.at[0].library, "cufft");
    assert_int_equal(finding->references.len, 1);
    assert_true(str_starts(finding->fixes.at[0].text, "relink user.o with"));
}

static void every_spelling_gives_its_qualified_name(void **state)
{
    static const char *const cases[][3] = {
        {"_ZN3gpu4fillIfEEvPT_", "gpu::fill", "fill"},
        {"std::vector<int, A<int> > gpu::make<int>(int (*)(int))", "gpu::make", "make"},
        {"_ZN4GridD1Ev", "Grid::~Grid", "Grid"},
        {"Grid::operator<(Grid const&) const", "Grid::operator<", "Grid"},
        {"?fill@gpu@@YAXPEAM@Z", "gpu::fill", "fill"},
        {"??0Grid@@QEAA@XZ", "Grid::Grid", "Grid"},
        {"__imp__cudaFree@4", "cudaFree", "cudaFree"},
        {"_Znot_mangled", "_Znot_mangled", "_Znot_mangled"},
        {"", "", ""},
        {"?", "?", "?"},
    };
    array_each (each, cases) {
        const SymbolName spelling = parse_symbol_name(*state, (*each)[0]);
        assert_string_equal(spelling.qualified, (*each)[1]);
        assert_string_equal(spelling.identifier, (*each)[2]);
    }
}

static void history_knows_names_and_not_prefixes(void **state)
{
    assert_null(api_successor(*state, "cudaThreadExchangeStreamCaptureMode"));
    assert_null(api_successor(*state, "cuMemAlloc_v2"));
    assert_string_equal(api_successor(*state, "cudaThreadSetLimit"), "cudaDeviceSetLimit");
    assert_string_equal(api_successor(*state, "cudaMemPrefetchAsync_v2_ptsz"),
                        "cudaMemPrefetchAsync_ptsz");
}

static void libraries_are_named_by_their_files(void **state)
{
    assert_string_equal(library_name_of_file(*state, "/x/libcudart.so.13.0"), "cudart");
    assert_string_equal(library_name_of_file(*state, "libgpu.dll.a"), "gpu");
    assert_null(library_name_of_file(*state, "mca_pml_ob1.so"));
    assert_true(library_is_driver("libnvidia-ml.so.1"));
    assert_false(library_is_driver("libcudart.so.13"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(names_alone_give_one_cause_and_a_fix),
        ARENA_TEST(a_fix_suits_the_stage_and_each_name_is_listed_once),
        ARENA_TEST(every_spelling_gives_its_qualified_name),
        ARENA_TEST(history_knows_names_and_not_prefixes),
        ARENA_TEST(libraries_are_named_by_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
