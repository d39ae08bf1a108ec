/* Tests of src/command: parsing command lines, interpreting links, and editing commands. */
#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "command/edit.h"
#include "command/link_options.h"
#include "unit.h"

#include <stdlib.h>

typedef struct {
    const char *command, *expected;
} Example;

static CommandLine parse_in(Arena *arena, const char *text, const char *dir)
{
    const Strings argv = shell_split(arena, text);
    return command_parse(arena, &argv, dir);
}

static LinkOptions link_of(Arena *arena, const char *text)
{
    const CommandLine line = parse_in(arena, text, NULL);
    return link_options_of(arena, &line);
}

static void assert_words(Arena *arena, Strings words, const char *expected)
{
    assert_string_equal(shell_join(arena, &words), expected);
}

static void each_command_has_its_driver_action_and_output(void **state)
{
    static const char *const actions[] = {"none", "compile", "archive", "dlink", "link"};
    static const Example examples[] = {
        {"cc a.c", "cc link a.out"},
        {"ccache x86_64-linux-gnu-g++-12 a.o -oapp", "x86_64-linux-gnu-g++-12 link app"},
        {"env LC_ALL=C nice -n 5 mpif90.mpich -l m", "mpif90.mpich link a.out"},
        {"ld.lld -S -E a.o --output=b", "ld.lld link b"},
        {"ld -omagic a.o", "ld link magic"},
        {"sh ./libtool --tag CC --mode=link gcc a.lo -o a.la", "gcc link a.la"},
        {"sh ../libtool --mode compile h5pcc d/a.c", "h5pcc compile a.lo"},
        {"./libtool --mode=install cp a.la b", "cp none -"},
        {"gcc -Xlinker -S -Wl,-E a.o", "gcc link a.out"},
        {"source=a.c depmode=gcc3 bash ../depcomp gcc -c a.c", "gcc compile a.o"},
        {"./cuda.sh a.lo nvcc -dc a.cu -odir obj", "nvcc compile obj/a.o"},
        {"nvcc -dlink a.o -o=d.o", "nvcc dlink d.o"},
        {"nvcc -lib a.o --output-file liba.a", "nvcc archive liba.a"},
        {"nvcc -Xcompiler -E -lineinfo a.cu", "nvcc link a.out"},
        {"nvcc -ptx a.cu", "nvcc none -"},
        {"gcc-ar-12 --plugin p.so qc liba.a a.o", "gcc-ar-12 archive liba.a"},
        {"ar -r -b first.o liba.a a.o", "ar archive liba.a"},
        {"ar x liba.a a.o", "ar none liba.a"},
        {"./wrap a.o -o a", "./wrap link a"},
        {"gcc @unread -o a", "gcc link a"},
        {"gcc -o a", "gcc none a"},
        {"gcc -MM a.c", "gcc none -"},
        {"mpicc -show a.o", "mpicc none -"},
        {"yacc -o a.c a.y", "yacc none a.c"},
        {"rm a.cc a.o", "rm none -"},
        {"env", "env none -"},
    };
    array_each (example, examples) {
        const CommandLine line = parse_in(*state, example->command, NULL);
        const char *output = command_output(*state, &line);
        assert_string_equal(str_format(*state, "%s %s %s", command_driver(&line),
                                       actions[line.action], output ? output : "-"),
                            example->expected);
    }
}

/*
 * Lists the inputs, marked S (source), B (-Bstatic), N (as needed), W (whole archive), and group.
 */
static const char *inputs_text(Arena *arena, const LinkOptions *options)
{
    Strings texts = {0};
    vec_each (input, &options->inputs) {
        const InputState state = input->state;
        const char *marks =
            str_format(arena, "%s%s%s%s%.0u", input->kind == INPUT_SOURCE ? "S" : "",
                       state.is_static ? "B" : "", state.is_as_needed ? "N" : "",
                       state.is_whole_archive ? "W" : "", input->group);
        vec_push(arena, &texts,
                 str_format(arena, "%s%s%s%s", input->kind == INPUT_LIBRARY ? "-l" : "",
                            input->name, *marks ? ":" : "", marks));
    }
    return strings_join(arena, &texts, " ");
}

static void inputs_come_in_the_linkers_order_with_their_state(void **state)
{
    static const Example examples[] = {
        {"gcc a.c -include b.c -x c c.txt -x none d.o -l m", "a.c:S c.txt:S d.o -lm"},
        {"gcc -Wl,-dn -la -Wl,-dy,-lb -Xlinker --library=c", "-la:B -lb -lc"},
        {"gcc -la -static", "-la:B"},
        {"gcc -Wl,-soname -O2 -Wl,libx.so -Wl,-rpath lib.so a.o", "a.o"},
        {"ld --as-n -la --push-state -whole-arch --no-as-needed b.a --pop-state -lc",
         "-la:N b.a:W -lc:N"},
        {"ld '-(' a.a '-)' b.a --start-group c.a d.a --end-group", "a.a:1 b.a c.a:2 d.a:2"},
        {"ld -library=m -Map m.o -plugin p.so -h x.so -unique a.o", "-library=m a.o"},
        {"nvcc -lm,dl a.o --library z -lto -ldir x -l=q b.cu", "a.o b.cu:S -lm -ldl -lz -lq"},
        {"nvcc -Xlinker --whole-archive a.a -lb", "a.a -lb:W"},
        {"nvcc a.a -Xcompiler '-Wl\\,--whole-archive'", "a.a:W"},
        {"nvcc -forward-unknown-to-host-compiler a.so -Wl,--as-needed,-lb", "-lb:N a.so:N"},
        {"nvcc -Xlinker '-rpath dir.so' -Xcompiler=-O2 a.o", "a.o"},
        {"libtool --mode=link cc -static -dlopen m.la -release 1.o a.lo -lb", "a.lo -lb"},
    };
    array_each (example, examples) {
        const LinkOptions options = link_of(*state, example->command);
        assert_string_equal(inputs_text(*state, &options), example->expected);
    }
}

static void the_last_option_on_unresolved_symbols_wins(void **state)
{
    static const struct {
        const char *command;
        UnresolvedPolicy in_libraries;
    } examples[] = {
        {"cc -z defs -Wl,--no-undefined", UNRESOLVED_DEFAULT},
        {"ld --unresolved-symbols ignore-in-shared-libs", UNRESOLVED_IGNORE},
        {"ld --unresolved=ignore-all --no-allow-shlib-undefined", UNRESOLVED_REPORT},
    };
    array_each (example, examples) {
        const LinkOptions options = link_of(*state, example->command);
        assert_int_equal(options.in_libraries, example->in_libraries);
    }
}

static void settings_are_read_in_any_spelling(void **state)
{
    const LinkOptions options = link_of(
        *state, "libtool --mode=link cc -o a.la -rpath /lib -R/a -Wl,-rpath=/b:/c,-rpath-link,/d "
                "-Wl,--dynamic-list-data,--exclude-libs,x.a:y.a,-wrap,f,-E -u g -undef -L=/e "
                "--sysroot /s -fuse-ld=lld -Wl,-export-dynamic-symbol=h,--gc-sec");
    assert_int_equal(options.kind, LINK_SHARED);
    assert_int_equal(options.linker, LINKER_LLD);
    assert_words(*state, options.run_paths, "/a /b /c");
    assert_words(*state, options.link_paths, "/d");
    assert_words(*state, options.excluded_libraries, "x.a y.a");
    assert_words(*state, options.wrapped, "f");
    assert_words(*state, options.undefined, "g");
    assert_words(*state, options.library_dirs, "/s/e");
}

static void a_driver_puts_the_inputs_among_its_own(void **state)
{
    const CommandLine line = parse_in(*state, "cc a.o -Lmine -lm", NULL);
    const CommandLine linker = parse_in(
        *state, "ld --as-needed crt1.o -L" PLACEHOLDER_DIR " -L/lib " PLACEHOLDER_INPUT " -lc",
        NULL);
    const LinkOptions options = link_options_within(*state, &line, &linker);
    assert_string_equal(inputs_text(*state, &options), "crt1.o:N a.o:N -lm:N -lc:N");
    assert_words(*state, options.library_dirs, "mine /lib");
    assert_null(options.inputs.at[0].argument);
    assert_ptr_equal(options.inputs.at[1].argument, line.arguments.at);
}

static Strings without_libm(Arena *arena, const CommandLine *line)
{
    Arguments kept = {0};
    vec_each (argument, &line->arguments)
        if (!str_eq(argument_text(arena, argument), "-lm"))
            vec_push(arena, &kept, *argument);
    return command_with(arena, line, &kept);
}

static void a_change_respells_only_the_words_that_it_touches(void **state)
{
    static const Example examples[] = {
        {"cc -Xlinker -h -O2 -Xlinker x -l m -L d", "cc -Xlinker -h -O2 -Xlinker x -L d"},
        {"cc -Wl,-z,now,-lm,-E a.o", "cc -Wl,-z,now -Wl,-E a.o"},
        {"nvcc -lz,m,dl -L=a,b", "nvcc -lz -ldl -L=a,b"},
        {"nvcc -Xlinker -lm,-rpath,d", "nvcc -Xlinker=-rpath,d"},
        {"nvcc -Xcompiler '-Wl\\,-E,-lm'", "nvcc '-Xcompiler=-Wl\\,-E'"},
    };
    array_each (example, examples) {
        const CommandLine line = parse_in(*state, example->command, NULL);
        assert_words(*state, without_libm(*state, &line), example->expected);
    }
}

static void write_in(Arena *arena, const char *dir, const char *name, const char *text)
{
    Error error;
    assert_true(file_write(path_join(arena, dir, name), text, &error));
}

static void response_files_are_read_as_their_tools_read_them(void **state)
{
    const char *temporary = getenv("TMPDIR");
    const char *dir = mkdtemp(path_join(*state, temporary ? temporary : "/tmp", "command.XXXXXX"));
    assert_non_null(dir);
    const Strings odd = strings_of(*state, "a b.o", "c\\d.o", "it's.o", "\"e\".o");
    write_in(*state, dir, "gcc", response_file_text(*state, TOOL_COMPILER, &odd));
    write_in(*state, dir, "nvcc", "it's.o \"a b.o\"");
    write_in(*state, dir, "ld", "-h x.so @inner");
    write_in(*state, dir, "inner", "'y\\'.o'\r\n");
    write_in(*state, dir, "loop", "@loop");
    const CommandLine gcc = parse_in(*state, "cc @gcc -lm -Wl,@ld z.o", dir);
    const CommandLine nvcc = parse_in(*state, "nvcc -optf nvcc,nvcc", dir);
    const CommandLine loop = parse_in(*state, "cc @loop", dir);
    assert_true(dir_remove(dir));

    const Strings files = command_values(*state, &gcc, OPT_FILE);
    assert_string_equal(strings_join(*state, &files, "|"), "a b.o|c\\d.o|it's.o|\"e\".o|y'.o|z.o");
    assert_words(*state, without_libm(*state, &gcc), "cc @gcc -Wl,@ld z.o");
    assert_int_equal(nvcc.arguments.len, 4);
    assert_string_equal(nvcc.arguments.at[2].value, "it's.o");
    assert_true(loop.is_past_limits && loop.is_incomplete && !gcc.is_incomplete);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_command_has_its_driver_action_and_output),
        ARENA_TEST(inputs_come_in_the_linkers_order_with_their_state),
        ARENA_TEST(the_last_option_on_unresolved_symbols_wins),
        ARENA_TEST(settings_are_read_in_any_spelling),
        ARENA_TEST(a_driver_puts_the_inputs_among_its_own),
        ARENA_TEST(a_change_respells_only_the_words_that_it_touches),
        ARENA_TEST(response_files_are_read_as_their_tools_read_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
