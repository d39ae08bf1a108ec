/* A command that compiles, archives or links: who reads each of its words, and as what. */
#pragma once

#include "command/options.h"
#include "command/response.h"

/* One input file, or one option with its value. An item of a comma list is one by itself. */
typedef struct {
    OptionId id;
    unsigned traits;
    Tool tool;         /* that reads it: -Wl,-z,defs is one argument, the linker's */
    bool is_via_host;  /* nvcc hands it to the host compiler, which may hand it on */
    bool is_source;    /* of an OPT_FILE: by its name, or by -x */
    bool is_apart;     /* its value is a word of its own */
    const char *name;  /* as written, up to its value: "-l", "--soname="; "" for a file */
    const char *value; /* NULL if it has none */
    /* The words that it is written in, which others may share. No words: it was put in by us. */
    size_t first_word, end_word;
} Argument;

typedef VEC(Argument) Arguments;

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

/* A file or -lNAME. */
static inline bool argument_is_input(const Argument *argument)
{
    return argument->value && (argument->id == OPT_FILE || argument->id == OPT_LIBRARY);
}

/* -lNAME, or the file of a library. */
static inline bool argument_is_library(const Argument *argument)
{
    return argument->id == OPT_LIBRARY ||
           (argument->id == OPT_FILE && file_kind(argument->value) == FILE_LIBRARY);
}

/* In one piece, as its own tool would take it: "a.o", "-lm", "-rpath /x". */
const char *argument_text(Arena *arena, const Argument *argument);
