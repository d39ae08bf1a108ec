/* Parses the command line into an Invocation. */
#pragma once

#include "cli/command.h"

/* The options that every command takes. */
extern const Option common_options[];

/* Parses ARGV, whose first word is the command's name, and checks the number of operands. */
bool options_parse(Arena *arena, const Command *command, int argc, char **argv,
                   Invocation *invocation, Error *error);

/*
 * Sets INDEX to the position of the option's value in the space-separated CHOICES, or to 0 if the
 * option was not given. Fails for any other value.
 */
bool option_choice(Arena *arena, const Invocation *invocation, const char *name,
                   const char *choices, size_t *index, Error *error);
/* Parses the option's value as a NUMBER from 1 to MAX. Leaves NUMBER alone if it was not given. */
bool option_number(const Invocation *invocation, const char *name, unsigned max, unsigned *number,
                   Error *error);
