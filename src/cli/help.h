/* Prints the output of --help and --version. */
#pragma once

#include "cli/command.h"

void print_overview(const Command *const *commands, size_t count);
void print_command_help(Arena *arena, const Command *command);
void print_version(void);
