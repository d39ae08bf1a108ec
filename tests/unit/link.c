/* Tests the parts of `link` that need no compiler: lookups in source text, archives and COFF. */
#include "base/file.h"
#include "base/path.h"
#include "binary/binary.h"
#include "source/lookup.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

/* Looks NAME up in a temporary file that is called FILE and contains TEXT. */
static SourcePlace look_up(Arena *arena, const char *file, const char *text, SourceName name,
                           LookFor what)
{
    char dir[] = "/tmp/lookup.XXXXXX";
    assert_non_null(mkdtemp(dir));
    const char *path = path_join(arena, dir, file);
    Error error;
    assert_true(file_write(path, text, &error));
    const SourcePlace place = lookup_in_unit(&(Map){0}, path, &name, what);
    assert_int_equal(remove(path) + remove(dir), 0);
    return place;
}

static void definitions_are_told_from_uses(void **state)
{
    static const struct {
        SourceName name;
        const char *text;
        unsigned line;
        bool is_static, is_inline;
    } cases[] = {
        {{.word = "f"}, "int f(void);\nint f(void) { return 0; }", .line = 2},
        {{.word = "f"},
         "extern \"C\" __global__ void\nf(int (*g)(int),\n  int n = 1)\n{}",
         .line = 2},
        {{.word = "f"}, "\ndouble f[3];", .line = 2},
        {{.word = "f"}, "static int\nf(void) {}", 2, .is_static = true},
        {{.word = "f"}, "inline int f(void) {}", 1, .is_inline = true},
        {{.word = "f"}, "extern int f;", .line = 0},
        {{.word = "f"}, "// int f(void) {}", .line = 0},
        {{.word = "f"}, "void g() { if (f(1)) { f(2); } }", .line = 0},
        {{.word = "f"}, "void g() {\n    int f = 1;\n}", .line = 0},
        {{.word = "f"}, "int fg(void) {}", .line = 0},
        {{.word = "f"}, "int Grid::f() {}", .line = 0},
        {{"f", .scope = "Grid"}, "int Mesh::f() {}\nint Grid::f() const noexcept {}", .line = 2},
        {{"Grid", .scope = "Grid"}, "Grid::Grid(int n) : a(n), b(n) {}", .line = 1},
        {{"n", .scope = "Grid"}, "struct Grid {static int n;};\nint Grid::n = 0;", .line = 2},
        {{"Grid", .is_class = true}, "int a = Grid::size();\nGrid::~Grid() {}", .line = 2},
    };
    array_each (each, cases) {
        const SourcePlace found =
            look_up(*state, "a.cpp", each->text, each->name, LOOK_FOR_DEFINITION);
        if (found.line != each->line || found.is_static != each->is_static ||
            found.is_inline != each->is_inline)
            fail_msg("%s", each->text);
    }
    const SourcePlace procedure = look_up(*state, "a.f90", "call F(x)\nSUBROUTINE F(x)",
                                          (SourceName){.word = "f"}, LOOK_FOR_DEFINITION);
    assert_int_equal(procedure.line, 2);
}

static void a_mention_is_told_from_a_declaration(void **state)
{
    static const char text[] = "static int g() { return f(); }\nint f();\n";
    const SourceName name = {.word = "f"};
    assert_int_equal(look_up(*state, "a.cpp", text, name, LOOK_FOR_MENTION).line, 1);
    assert_int_equal(look_up(*state, "a.cpp", text, name, LOOK_FOR_DECLARATION).line, 2);
}

/* Parses a copy of exactly SIZE bytes, so that a sanitizer sees any read past the end. */
static Binary *parse_bytes(Arena *arena, const char *name, const void *data, size_t size)
{
    Error error;
    const Bytes bytes = {memcpy(arena_alloc(arena, size + !size, 1), data, size), size};
    return binary_parse(arena, name, bytes, &error);
}

/* An archive with one member in BSD's format. The member is an import record for i386. */
static const char archive[] = "!<arch>\n"
                              "#1/8            0           0     0     644     38        `\n"
                              "gpu.dll\0"
                              "\0\0\xff\xff\0\0\x4c\x01\0\0\0\0\0\0\0\0\0\0\0\0"
                              "_launch@4";

static void an_import_record_in_a_bsd_archive(void **state)
{
    const Binary *binary = parse_bytes(*state, "gpu.lib", archive, sizeof archive);
    assert_non_null(binary);
    assert_int_equal(binary->members.len, 1);
    assert_string_equal(binary->members.at[0].path, "gpu.lib(gpu.dll)");
    assert_string_equal(binary->members.at[0].symbols.at[0].name, "launch@4");
    assert_string_equal(machine_name(*state, binary->machine), "i386 Windows");
}

static void an_archive_cut_anywhere_is_refused(void **state)
{
    for (size_t size = sizeof "!<arch>\n"; size < sizeof archive; size++)
        assert_null(parse_bytes(*state, "gpu.lib", archive, size));
}

static void only_a_file_called_an_object_can_be_damaged_coff(void **state)
{
    static const unsigned char header[20] = {0x64, 0x86, 1, 0, [8] = 0xff, [12] = 9};
    assert_null(parse_bytes(*state, "cut.obj", header, sizeof header));
    assert_int_equal(parse_bytes(*state, "table.dat", header, sizeof header)->kind, BINARY_OTHER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(definitions_are_told_from_uses),
        ARENA_TEST(a_mention_is_told_from_a_declaration),
        ARENA_TEST(an_import_record_in_a_bsd_archive),
        ARENA_TEST(an_archive_cut_anywhere_is_refused),
        ARENA_TEST(only_a_file_called_an_object_can_be_damaged_coff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
