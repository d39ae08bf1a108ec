/* The arguments of a command: its inputs and options, each with the tool that receives it. */
#pragma once

#include "command/options.h"

/* One input file, or one option with its value. Each item of a comma list is its own Argument. */
typedef struct {
    OptionId id;
    unsigned traits;
    Tool tool;               /* its final receiver: -Wl,-z,defs is one argument of the linker */
    bool is_via_host;        /* nvcc forwards it to the host compiler, which may forward it again */
    bool is_source;          /* an OPT_FILE that is compiled, because of its extension or -x */
    bool has_separate_value; /* its value is a separate word */
    const char *name;        /* as written, up to its value: "-l", "--soname="; "" for a file */
    const char *value;       /* NULL if it has none */
    /* Its range of words, which other arguments may share. It is empty if we added the argument. */
    size_t first_word, end_word;
} Argument;

typedef VEC(Argument) Arguments;

/*
 * Parses the WORDS that follow the driver, which is WORDS[DRIVER_AT] and is a tool of kind DRIVER.
 * With VIA_LIBTOOL, Libtool takes its own options out first.
 */
Arguments arguments_read(Arena *arena, const Strings *words, size_t driver_at, Tool driver,
                         bool via_libtool);

/* Returns whether ARGUMENT is a file or -lNAME. */
static inline bool argument_is_input(const Argument *argument)
{
    return argument->value && (argument->id == OPT_FILE || argument->id == OPT_LIBRARY);
}

/* Whether ARGUMENT adds a directory to the search for headers, at any position. */
static inline bool argument_is_include_dir(const Argument *argument)
{
    return argument->value && argument->id >= OPT_INCLUDE_DIR && argument->id <= OPT_AFTER_DIR;
}

/* Returns whether ARGUMENT is -lNAME or the path of a library. */
static inline bool argument_is_library(const Argument *argument)
{
    return argument->id == OPT_LIBRARY ||
           (argument->id == OPT_FILE && file_kind(argument->value) == FILE_LIBRARY);
}

/* Returns ARGUMENT as one string, in the syntax of its own tool: "a.o", "-lm", "-rpath /x". */
const char *argument_text(Arena *arena, const Argument *argument);
