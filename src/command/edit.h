/* From arguments back to words, so that a command can be changed and keep its author's spelling. */
#pragma once

#include "command/command_line.h"

/*
 * WORDS, which are meant for TOOL, as arguments that can be put among those of LINE: those for the
 * linker will get the -Wl, or -Xlinker that LINE's driver asks for.
 */
Arguments arguments_for(Arena *arena, const CommandLine *line, Tool tool, Strings words);
/* The words that those come to. */
Strings words_for_tool(Arena *arena, const CommandLine *line, Tool tool, Strings words);
/* A copy with another value. */
Argument argument_with_value(const Argument *argument, const char *value);

/* The words that give ARGUMENT, alone, to LINE's driver. */
Strings argument_words(Arena *arena, const CommandLine *line, const Argument *argument);

/*
 * The words after the driver for ARGUMENTS, which are LINE's own or made by the functions above.
 * What has not changed is spelled as it was.
 */
Strings arguments_words(Arena *arena, const CommandLine *line, const Arguments *arguments);
/* The whole command with ARGUMENTS for its own. Response files that are still whole are named. */
Strings command_with(Arena *arena, const CommandLine *line, const Arguments *arguments);
