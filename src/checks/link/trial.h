/* Runs the user's command again, or part of it, so that it writes only to the scratch folder. */
#pragma once

#include "base/process.h"
#include "command/command_line.h"

/* A link, and the nvcc -dlink that we may have put in front of it. */
typedef struct {
    CommandLine line;
    Strings device_link;       /* without its -o; or no words */
    const char *device_object; /* its output, which is among the link's inputs */
} LinkCommand;

/* Whether the command can be run again: we know its programs, and it read no standard input. */
bool trial_is_possible(const CommandLine *line);

/* Links. The linker speaks English, and leaves C++ names as they are. */
bool trial_link(const Context *context, const LinkCommand *command, Outcome *outcome, Error *error);

/* Compiles one of LINE's sources with LINE's options. Where the object goes; NULL if it cannot run.
 */
const char *trial_compile(const Context *context, const CommandLine *line, const Argument *source,
                          Outcome *outcome, Error *error);
