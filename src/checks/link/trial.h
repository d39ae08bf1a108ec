/* Runs the user's command again, or part of it, so that it writes only to the scratch directory. */
#pragma once

#include "base/process.h"
#include "command/command_line.h"

/* A link, and the nvcc -dlink that we may have added before it. */
typedef struct {
    CommandLine line;
    Strings device_link;       /* without its -o; empty if there is none */
    const char *device_object; /* the device link's output, which is an input of the link */
} LinkCommand;

/*
 * Whether the command can be run again: its programs are known, and it does not read standard
 * input.
 */
bool trial_is_possible(const CommandLine *line);

/*
 * Runs the link, with messages in English and C++ names left mangled. Returns false if it cannot be
 * run.
 */
bool trial_link(const Context *context, const LinkCommand *command, Outcome *outcome, Error *error);

/*
 * Compiles one of LINE's sources with LINE's options. Returns the path for the object, or NULL if
 * the compiler cannot be run.
 */
const char *trial_compile(const Context *context, const CommandLine *line, const Argument *source,
                          Outcome *outcome, Error *error);
