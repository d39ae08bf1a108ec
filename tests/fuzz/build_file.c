/* Fuzzes the parsers of CMakeLists.txt, meson.build and makefiles, each with the same input. */
#include "harness.h"

#include "project/cmake/syntax.h"
#include "project/make/syntax.h"
#include "project/meson/syntax.h"

void fuzz(Arena *arena, Bytes input)
{
    const char *text = input_text(arena, input);
    BuildFile cmake = {arena, "input", text, NULL}, meson = cmake, make = cmake;
    const CmakeCommands *commands = cmake_commands(&cmake);
    vec_each (command, commands)
        touch(build_file_slice(&cmake, command->extent));
    const MesonTokens *tokens = meson_tokens(&meson);
    vec_each (token, tokens)
        touch(token->word.text);
    const MakeStatements *statements = make_statements(&make);
    vec_each (statement, statements)
        touch(build_file_slice(&make, statement->extent));
}
