/* The pieces of `link` that need no compiler: source text, archives and COFF. */
#include "checks/link/source_text.h"
#include "unit.h"

static Sought sought(Arena *arena, const char *path, const char *symbol)
{
    const Spelling name = spelling_of(arena, symbol);
    return sought_in(arena, path, &name);
}

static void definitions_are_told_from_uses(void **state)
{
    static const struct {
        const char *symbol, *text;
        unsigned line;
        Storage storage;
    } cases[] = {
        {"f", "int f(void);\nint f(void) { return 0; }", .line = 2},
        {"f", "extern \"C\" __global__ void\nf(int (*g)(int),\n  int n = 1)\n{", .line = 2},
        {"f", "\ndouble f[3];", .line = 2},
        {"f", "static int\nf(void) {", 2, STORAGE_STATIC},
        {"f", "inline int f(void) {", 1, STORAGE_INLINE},
        {"f", "extern int f;", .line = 0},
        {"f", "// int f(void) {", .line = 0},
        {"f", "void g() { if (f(1)) { f(2); } }", .line = 0},
        {"f", "void g() {\n    int f = 1;\n}", .line = 0},
        {"f", "int fg(void) {", .line = 0},
        {"f", "int Grid::f() {", .line = 0},
        {"_ZNK4Grid1fEv", "int Mesh::f() {}\nint Grid::f() const noexcept {", .line = 2},
        {"_ZN4GridC1Ei", "Grid::Grid(int n) : a(n), b(n) {", .line = 1},
        {"_ZN4Grid1nE", "struct Grid {static int n;};\nint Grid::n = 0;", .line = 2},
        {"_ZTV4Grid", "int a = Grid::size();\nGrid::~Grid() {}", .line = 2},
    };
    array_each (each, cases) {
        const Sought name = sought(*state, "a.cpp", each->symbol);
        const TextDefinition found = text_definition(each->text, &name);
        if (found.line != each->line || found.storage != each->storage)
            fail_msg("%s", each->text);
    }
    const Sought procedure = sought(*state, "a.f90", "__grid_MOD_f");
    assert_int_equal(text_definition("call F(x)\nSUBROUTINE F(x)", &procedure).line, 2);
}

static void a_source_shows_its_declarations_functions_and_includes(void **state)
{
    static const char text[] = "#include \"a.h\"\n# include <sub/b.h>\n"
                               "static int g() { return f(); }\n"
                               "int f();\n"
                               "int Grid::size() { if (n) { f(); } }\n";
    const Sought name = sought(*state, "a.cpp", "f");
    const Strings functions = text_functions(*state, text, 8), files = text_includes(*state, text);
    assert_int_equal(text_mention(text, &name), 3);
    assert_int_equal(text_declaration(text, &name), 4);
    assert_string_equal(strings_join(*state, &functions, " "), "Grid::size");
    assert_string_equal(strings_join(*state, &files, " "), "a.h sub/b.h");
}

/* A copy of exactly SIZE bytes, so that a sanitizer sees any read past the end. */
static Binary *parse_bytes(Arena *arena, const char *name, const void *data, size_t size)
{
    Error error;
    const Bytes bytes = {memcpy(arena_alloc(arena, size + !size, 1), data, size), size};
    return binary_parse(arena, name, bytes, &error);
}

/* A member in BSD's form, which is the record of an import library for i386. */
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
        ARENA_TEST(a_source_shows_its_declarations_functions_and_includes),
        ARENA_TEST(an_import_record_in_a_bsd_archive),
        ARENA_TEST(an_archive_cut_anywhere_is_refused),
        ARENA_TEST(only_a_file_called_an_object_can_be_damaged_coff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
