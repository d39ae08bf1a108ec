/* The command that configures a tree: ./configure, cmake or meson setup. */
#pragma once

#include "base/context.h"

typedef enum {
    CONFIGURE_UNKNOWN,
    CONFIGURE_AUTOCONF,
    CONFIGURE_SCRIPT, /* one that was written by hand */
    CONFIGURE_CMAKE,
    CONFIGURE_MESON,
} ConfigureKind;

typedef struct {
    ConfigureKind kind;
    const char *source_dir, *build_dir; /* absolute; the second need not exist yet */
    const char *dir;                    /* where it runs */
    Strings program;                    /* with the words that name those folders */
    Strings arguments;
    Strings environment; /* NAME=VALUE, for a program that takes none as an argument */
} ConfigureLine;

#define MESON_LOG "meson-logs/meson-log.txt"

/* "configure", "CMake" or "Meson". */
const char *configure_title(ConfigureKind kind);

/* The line that configures the source or build folder DIR with ARGUMENTS. */
bool configure_line_for(const Context *context, const char *dir, const Strings *arguments,
                        ConfigureLine *line, Error *error);

/* The source folder of the configure step that has run in DIR, however it ended; or NULL. */
const char *configured_source_dir(Arena *arena, const char *dir, ConfigureKind *kind);

/* ARGUMENTS, with "-D" and "NAME=VALUE" as one word. */
Strings configure_arguments_joined(Arena *arena, const Strings *arguments);
/* Whether a step of this KIND takes WORD among its arguments, and not from its environment. */
bool configure_takes_argument(ConfigureKind kind, const char *word);
/* LINE with WORDS, each of which replaces any earlier setting of its option or variable. */
ConfigureLine configure_line_with(Arena *arena, const ConfigureLine *line, const Strings *words);

Strings configure_line_argv(Arena *arena, const ConfigureLine *line);
/* For a shell in the current folder. */
const char *configure_line_text(Arena *arena, const ConfigureLine *line);
