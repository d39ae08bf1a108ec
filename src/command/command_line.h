/* A command that compiles, archives or links: who reads each of its words, and as what. */
#pragma once

#include "command/arguments.h"
#include "command/response.h"

typedef enum {
    ACTION_NONE, /* it makes no object, archive or linked file: --version, -E, ar x, rm */
    ACTION_COMPILE,
    ACTION_ARCHIVE,
    ACTION_DEVICE_LINK,
    ACTION_LINK,
} Action;

typedef struct {
    Strings words; /* with response files expanded */
    ResponseFiles response_files;
    bool is_incomplete;  /* a response file was not read, so that some words are unknown */
    bool is_past_limits; /* of response files, which is one reason for that */

    size_t driver_at;          /* in `words`, after variables, launchers and Libtool */
    Tool tool;                 /* of the driver */
    const char *libtool;       /* the script that runs the driver, or NULL */
    bool has_unknown_launcher; /* something that we do not know stands before the driver */
    Strings environment;       /* the NAME=VALUE words before the driver */

    Arguments arguments; /* of the words after the driver, in their order */
    Action action;
    const char *output; /* as written; NULL if it is left to the tool */
    Strings sources;
} CommandLine;

/*
 * ARGV has at least one word. Response files are sought in DIR, where the command runs. With no
 * DIR, as for a command seen in a log, the disk is left alone. Paths stay as they are written.
 */
CommandLine command_parse(Arena *arena, const Strings *argv, const char *dir);

static inline const char *command_driver(const CommandLine *line)
{
    return line->words.at[line->driver_at];
}

/* The file that it makes, where that is left to the tool too: a.out, x.o. Else NULL. */
const char *command_output(Arena *arena, const CommandLine *line);
/* The last argument with this id, or NULL. */
const Argument *command_find(const CommandLine *line, OptionId id);
/* The values of all arguments with this id. */
Strings command_values(Arena *arena, const CommandLine *line, OptionId id);
/* The response file that the word at index WORD came from, or NULL. */
const ResponseFile *command_response_file(const CommandLine *line, size_t word);
