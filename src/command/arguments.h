/* Arguments. */
#pragma once

#include "command/options.h"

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

/*
 * Parses the WORDS that follow the driver, which is WORDS[DRIVER_AT] and is a tool of kind DRIVER.
 * With VIA_LIBTOOL, Libtool takes its own options out first.
 */
Arguments arguments_read(Arena *arena, const Strings *words, size_t driver_at, Tool driver,
                         bool via_libtool);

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
