/* Tests of src/base: paths, shell quoting, escaping, text files and maps. */
#include "base/escape.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/shell.h"
#include "unit.h"

#include <sys/mman.h>
#include <unistd.h>

static void paths_are_normalized_by_their_text(void **state)
{
    static const char *const pairs[][2] = {
        {"a/./b//c/", "a/b/c"}, {"a/b/../../..", ".."}, {"/../a", "/a"},   {"", "."},
        {"../a/../b", "../b"},  {"/a/..", "/"},         {"a/..b", "a/..b"}};
    array_each (pair, pairs)
        assert_string_equal(path_normalize(*state, (*pair)[0]), (*pair)[1]);
    assert_string_equal(path_within("/a/b/c", "/a"), "b/c");
    assert_null(path_within("/ab/c", "/a"));
}

static void quoted_words_split_back_unchanged(void **state)
{
    const Strings words = strings_of(*state, "cc", "", "a b", "it's", "$(id)", "\\\"");
    const Strings again = shell_split(*state, shell_join(*state, &words));
    assert_int_equal(again.len, words.len);
    for (size_t i = 0; i < words.len; i++)
        assert_string_equal(again.at[i], words.at[i]);
}

static void words_that_cannot_be_shown_are_spelled_for_the_shell(void **state)
{
    assert_string_equal(shell_quote(*state, "-a b\n%'\xe9"),
                        "\"$(printf '\\055a b\\012\\045\\047\\351')\"");
    assert_string_equal(shell_quote(*state, "a\n"), "\"$(printf 'a')\n\"");
    assert_string_equal(shell_quote(*state, "caf\xc3\xa9"), "'caf\xc3\xa9'");
}

static void unsafe_bytes_are_escaped(void **state)
{
    assert_string_equal(escape_for_terminal(*state, "caf\xc3\xa9\033[2J"), "caf\xc3\xa9\\x1b[2J");
    assert_string_equal(escape_for_terminal(*state, "\xc2\x9b"), "\\xc2\\x9b");
    assert_string_equal(escape_for_json(*state, "caf\xe9\n"), "caf\\xe9\n");
    assert_string_equal(escape_for_json(*state, "\xed\xa0\x80"), "\\xed\\xa0\\x80");
}

static const char *read_as_file(Arena *arena, const char *bytes, size_t size, Error *error)
{
    const int fd = memfd_create("text", 0);
    assert_int_equal(write(fd, bytes, size), size);
    const char *text = file_read_text(arena, str_format(arena, "/proc/self/fd/%d", fd), error);
    close(fd);
    return text;
}

static void text_loses_its_byte_order_mark_and_carriage_returns(void **state)
{
    Error error;
    const char windows[] = "\xef\xbb\xbfone\r\ntwo\r", wide[] = "\xff\xfeo\0n\0";
    assert_string_equal(read_as_file(*state, windows, sizeof windows - 1, &error), "one\ntwo\n");
    assert_null(read_as_file(*state, wide, sizeof wide - 1, &error));
    assert_non_null(strstr(error.text, "UTF-16"));
}

static void maps_keep_their_order_as_they_grow(void **state)
{
    enum { KEYS = 1000 };
    Map map = {0};
    for (int i = 0; i < KEYS; i++)
        assert_true(map_add(*state, &map, str_format(*state, "%d", i)));
    assert_false(map_add(*state, &map, "7"));
    assert_ptr_equal(map_find(&map, "123x", 3), &map.entries.at[123]);
    assert_false(map_has(&map, "1000"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(paths_are_normalized_by_their_text),
        ARENA_TEST(quoted_words_split_back_unchanged),
        ARENA_TEST(words_that_cannot_be_shown_are_spelled_for_the_shell),
        ARENA_TEST(unsafe_bytes_are_escaped),
        ARENA_TEST(text_loses_its_byte_order_mark_and_carriage_returns),
        ARENA_TEST(maps_keep_their_order_as_they_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
