/* For command_line.c: from the words after the driver to arguments. */
#pragma once

#include "command/command_line.h"

Arguments arguments_read(Arena *arena, const CommandLine *line);
