/* Parses the complete output of one tool. messages/reader.h reads a log of any length. */
#pragma once

#include "diagnose/messages/diagnostic.h"

/*
 * Returns the diagnostics in a tool's English output, in order. A message that is repeated for the
 * same file is returned once.
 */
Diagnostics diagnostics_parse(Arena *arena, const char *text);

/*
 * Returns the reasons why SOURCE does not compile, given the compiler's OUTPUT. There is at least
 * one, and each has a file.
 */
Diagnostics diagnostics_of_compile(Arena *arena, const char *source, const char *output);
