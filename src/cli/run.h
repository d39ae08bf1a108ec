/* One run of one command, from its options to its report and exit status. */
#pragma once

#include "cli/command.h"

/* ARGV[0] is the command's name. Returns the exit status. */
int run_command(Arena *arena, const Command *command, int argc, char **argv);

/* Says on standard error why nothing could be done, and returns the exit status for that. */
int report_fatal_error(Arena *arena, const char *reason);
