/* Turns arguments back into words, so that an edited command keeps its author's spelling. */
#pragma once

#include "command/command_line.h"

/*
 * Parses WORDS, which are options of TOOL, into arguments that can be inserted among those of LINE.
 * When they are spelled, linker options get the -Wl, or -Xlinker that LINE's driver needs.
 */
Arguments arguments_for(Arena *arena, const CommandLine *line, Tool tool, Strings words);
/* Returns the words with which LINE's driver passes WORDS to TOOL. */
Strings words_for_tool(Arena *arena, const CommandLine *line, Tool tool, Strings words);
/* Returns a copy of ARGUMENT with another VALUE. */
Argument argument_with_value(const Argument *argument, const char *value);

/* Returns the words that pass ARGUMENT by itself to LINE's driver. */
Strings argument_words(Arena *arena, const CommandLine *line, const Argument *argument);

/*
 * Returns the words after the driver for ARGUMENTS, which come from LINE or from the functions
 * above. Unchanged arguments keep their spelling.
 */
Strings arguments_words(Arena *arena, const CommandLine *line, const Arguments *arguments);
/*
 * Returns the whole command LINE with its arguments replaced by ARGUMENTS. A response file whose
 * words are all unchanged is named instead of being expanded.
 */
Strings command_with(Arena *arena, const CommandLine *line, const Arguments *arguments);
