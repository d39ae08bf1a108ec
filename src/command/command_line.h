/*
 * Parses a command that compiles, archives or links: gcc, clang, nvcc, ld, ar, or Libtool running
 * one of those. The driver is the program that does the work, such as gcc in `ccache gcc -c a.c`.
 *
 * command_parse() takes these steps:
 * 1. It finds the driver behind variable assignments, launchers and Libtool (tool.c).
 * 2. It expands response files (response.c).
 * 3. It turns the words into Arguments (arguments.c), using the tables in option_tables.c. Each
 *    Argument records which tool finally receives it, so callers need not understand -Wl, or
 *    -Xcompiler.
 * 4. It derives the command's action, output and sources from those arguments.
 *
 * An Argument also records the words that it came from. So edit.h can change a command and keep the
 * author's spelling of the rest. link_options.h interprets the arguments of a link, and driver.h
 * adds those that the driver itself passes to the linker.
 */
#pragma once

#include "command/arguments.h"
#include "command/response.h"

typedef enum {
    ACTION_NONE, /* it creates no object, archive or linked file: --version, -E, ar x, rm */
    ACTION_COMPILE,
    ACTION_ARCHIVE,
    ACTION_DEVICE_LINK,
    ACTION_LINK,
} Action;

typedef struct {
    Strings words; /* with response files expanded */
    ResponseFiles response_files;
    bool is_incomplete;  /* a response file could not be read, so some words are unknown */
    bool is_past_limits; /* it is incomplete because of the limits in response.h */

    size_t driver_at;          /* the driver's index in `words` */
    Tool tool;                 /* the kind of driver */
    const char *libtool;       /* the script that runs the driver, or NULL */
    bool has_unknown_launcher; /* an unrecognized program or option precedes the driver */
    Strings environment;       /* the NAME=VALUE words before the driver */

    Arguments arguments; /* parsed from the words after the driver, in order */
    Action action;
    const char *output; /* as written, or NULL if the tool chooses the name */
    Strings sources;
} CommandLine;

/*
 * Parses ARGV, which must not be empty. DIR is the command's working directory, where response
 * files are looked up. If DIR is NULL, as for a command from a log, no file is read. Paths are kept
 * as they are written.
 */
CommandLine command_parse(Arena *arena, const Strings *argv, const char *dir);

static inline const char *command_driver(const CommandLine *line)
{
    return line->words.at[line->driver_at];
}

/*
 * Returns the output file, which may be the tool's default (a.out, x.o), or NULL if there is none.
 */
const char *command_output(Arena *arena, const CommandLine *line);
/* Returns the last argument with this ID, or NULL. */
const Argument *command_find(const CommandLine *line, OptionId id);
/* Returns the values of all arguments with this ID, in order. */
Strings command_values(Arena *arena, const CommandLine *line, OptionId id);
/* Returns the response file that the word at index WORD came from, or NULL. */
const ResponseFile *command_response_file(const CommandLine *line, size_t word);
