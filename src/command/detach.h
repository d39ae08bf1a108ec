/*
 * Makes a command run in an empty folder, and name none of the user's files that it might write.
 * Only inputs, and the values of options that are known to be read, still point at the user's
 * files. Any other path leads to a copy.
 */
#pragma once

#include "command/command_line.h"

typedef struct {
    Arena *arena;
    const char *dir;    /* where the command is to run */
    const char *prefix; /* where it would have run, in a spelling that nobody else uses */
    unsigned copies;
} Detachment;

/* For a command of the folder FROM. Makes DIR, or empties it. */
bool detachment_start(Arena *arena, const char *from, const char *dir, Detachment *detachment,
                      Error *error);

Strings detach_program(const Detachment *detachment, const Strings *words);
bool detach_arguments(Detachment *detachment, const CommandLine *line, Arguments *arguments,
                      Error *error);

/* What the command printed, with paths as the user wrote them. */
char *detachment_undo(const Detachment *detachment, const char *text);
