/*
 * Rewrites a command to run in an empty directory, so that it cannot overwrite the user's files.
 * This is the fallback where the kernel offers no sandbox. Only inputs, and the values of options
 * that are known to be only read, still refer to the user's files. Any other path refers to a copy.
 */
#pragma once

#include "command/command_line.h"

typedef struct {
    Arena *arena;
    const char *dir; /* the empty directory in which the command runs */
    /* its original directory, spelled uniquely so that it can be removed again */
    const char *prefix;
    unsigned copies;
} Isolation;

/* Prepares to run in DIR a command whose working directory was FROM. Creates or empties DIR. */
bool isolation_start(Arena *arena, const char *from, const char *dir, Isolation *isolation,
                     Error *error);

/* Returns WORDS, the part of a command up to its driver, with their paths made absolute. */
Strings isolate_program(const Isolation *isolation, const Strings *words);
/* Rewrites the paths in ARGUMENTS, which belong to LINE, and makes the copies that they need. */
bool isolate_arguments(Isolation *isolation, const CommandLine *line, Arguments *arguments,
                       Error *error);

/* Returns TEXT, the command's output, with its paths as the user wrote them. */
char *isolation_restore_paths(const Isolation *isolation, const char *text);
