/* Runs one command, from parsing its options to printing its report. */
#pragma once

#include "cli/command.h"

/* Runs COMMAND with ARGV, whose first word is the command's name. Returns the exit status. */
int run_command(Arena *arena, const Command *command, int argc, char **argv);

/* Prints REASON on standard error, and returns EXIT_UNUSABLE. */
int report_fatal_error(Arena *arena, const char *reason);
