/* From the words of the command line to an Invocation. */
#pragma once

#include "cli/command.h"

/* Those that every command takes. */
extern const Option common_options[];

/* ARGV[0] is the command's name. */
bool options_parse(Arena *arena, const Command *command, int argc, char **argv,
                   Invocation *invocation, Error *error);

/* Which of the space-separated CHOICES the option names; the first if it is absent. */
bool option_choice(Arena *arena, const Invocation *invocation, const char *name,
                   const char *choices, size_t *index, Error *error);
/* Leaves NUMBER alone if the option is absent. */
bool option_number(const Invocation *invocation, const char *name, unsigned max, unsigned *number,
                   Error *error);
