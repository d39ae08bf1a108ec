/* Command lines and their response files. */
#include "harness.h"

#include "base/shell.h"
#include "command/edit.h"
#include "command/link_options.h"

#include <stdlib.h>

static void check_arguments(Arena *arena, const CommandLine *line)
{
    vec_each (argument, &line->arguments) {
        touch(argument_text(arena, argument));
        if (argument->first_word <= line->driver_at || argument->first_word >= argument->end_word ||
            argument->end_word > line->words.len)
            abort();
    }
}

/* Drops every second argument, so that words which several arguments share must be rewritten. */
static void check_editing(Arena *arena, const CommandLine *line)
{
    Arguments half = {0};
    for (size_t i = 0; i < line->arguments.len; i += 2)
        vec_push(arena, &half, line->arguments.at[i]);
    const Strings whole = command_with(arena, line, &line->arguments);
    const Strings changed = command_with(arena, line, &half);
    touch_all(&whole);
    touch_all(&changed);
    touch(response_file_text(arena, line->tool, &changed));
}

void fuzz(Arena *arena, Bytes input)
{
    const Strings argv = shell_split(arena, input_text(arena, input));
    if (!argv.len)
        return;
    const CommandLine line = command_parse(arena, &argv, ".");
    check_arguments(arena, &line);
    check_editing(arena, &line);
    touch(command_output(arena, &line));
    const LinkOptions options = link_options_of(arena, &line);
    vec_each (linker_input, &options.inputs)
        touch(linker_input->name);
    touch_all(&options.library_dirs);
    touch_all(&options.run_paths);
}
