/* The command that configures a tree: ./configure, cmake or meson setup. */
#pragma once

#include "base/context.h"

typedef enum {
    CONFIGURE_UNKNOWN,
    CONFIGURE_AUTOCONF,
    CONFIGURE_SCRIPT, /* a hand-written configure script */
    CONFIGURE_CMAKE,
    CONFIGURE_MESON,
} ConfigureKind;

typedef struct {
    ConfigureKind kind;
    const char *source_dir, *build_dir; /* absolute; build_dir need not exist yet */
    const char *dir;                    /* the directory in which it runs */
    Strings program; /* the program, with the arguments that name the two directories */
    Strings arguments;
    Strings environment; /* NAME=VALUE settings, for a program that takes none as arguments */
} ConfigureLine;

#define MESON_LOG "meson-logs/meson-log.txt"

/* Returns "configure", "CMake" or "Meson". */
const char *configure_title(ConfigureKind kind);

/* Sets LINE to the command that configures the source or build directory DIR with ARGUMENTS. */
bool configure_line_for(const Context *context, const char *dir, const Strings *arguments,
                        ConfigureLine *line, Error *error);

/*
 * If a configure step has run in DIR, even one that failed, returns its source directory and sets
 * KIND. Otherwise returns NULL.
 */
const char *configured_source_dir(Arena *arena, const char *dir, ConfigureKind *kind);

/* Returns ARGUMENTS with each separate -D, -B or -S joined to its value. */
Strings configure_arguments_joined(Arena *arena, const Strings *arguments);
/* Whether a step of this KIND takes WORD as an argument rather than from its environment. */
bool configure_takes_argument(ConfigureKind kind, const char *word);
/*
 * Returns LINE with WORDS added. Each replaces any earlier setting of the same option or variable.
 */
ConfigureLine configure_line_with(Arena *arena, const ConfigureLine *line, const Strings *words);

Strings configure_line_argv(Arena *arena, const ConfigureLine *line);
/* Returns LINE as a shell command that works in the current directory. */
const char *configure_line_text(Arena *arena, const ConfigureLine *line);
