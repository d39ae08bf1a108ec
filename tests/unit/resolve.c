/* Tests the expansion of run paths, the cache of binaries and the search for a library. */
#include "resolve/library_search.h"

#include "unit.h"

static void tokens_are_replaced_once_and_only_when_whole(void **state)
{
    const PathTokens tokens = {.origin = "/a$LIB", .lib = "lib64"};
    const Strings dirs =
        run_path_dirs(*state, "$ORIGIN/${LIB}x::$ORIGINAL:/$PLATFORM:${LIB:$LIB-2", &tokens);
    assert_string_equal(strings_join(*state, &dirs, " "),
                        "/a$LIB/lib64x . $ORIGINAL ${LIB lib64-2");
    assert_int_equal(run_path_dirs(*state, "", &tokens).len, 0);
}

static void a_file_is_read_once_and_keeps_its_problem(void **state)
{
    BinaryCache *cache = binary_cache_create(&(Context){.arena = *state, .jobs = 2});
    const BinaryFile *program = binary_cache_open(cache, "/proc/self/exe");
    const BinaryFile *folder = binary_cache_open(cache, "/");
    assert_ptr_equal(binary_cache_open(cache, "/proc/self/exe"), program);
    assert_non_null(program->binary);
    assert_string_equal(folder->problem, "is a directory");
}

static void our_own_c_library_is_found_for_our_processor_alone(void **state)
{
    BinaryCache *cache = binary_cache_create(&(Context){.arena = *state, .jobs = 1});
    LibrarySearch *search = library_search_open(cache, root_of_this_machine(*state), NULL);
    Machine machine = binary_cache_open(cache, "/proc/self/exe")->binary->machine;
    assert_string_equal(library_search_system(search, machine, "libc.so.6")->binary->soname,
                        "libc.so.6");
    machine.arch = UINT16_MAX;
    assert_null(library_search_system(search, machine, "libc.so.6"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(tokens_are_replaced_once_and_only_when_whole),
        ARENA_TEST(a_file_is_read_once_and_keeps_its_problem),
        ARENA_TEST(our_own_c_library_is_found_for_our_processor_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
