/* Interprets the arguments of a link: its inputs in order, and the settings of the whole link. */
#pragma once

#include "command/command_line.h"

/* The position-dependent options, which apply to later inputs and which --push-state saves. */
typedef struct {
    bool is_static; /* -Bstatic: only archives are searched for */
    bool is_as_needed;
    bool is_whole_archive;
} InputState;

typedef enum {
    INPUT_FILE,    /* an object, a library, a linker script; Libtool's .lo and .la */
    INPUT_LIBRARY, /* the NAME of -lNAME, or the ":FILE" of -l:FILE */
    INPUT_SOURCE,  /* a source, which the driver compiles first */
    INPUT_SCRIPT,  /* of -T */
    INPUT_SYMBOLS, /* of --just-symbols */
    INPUT_DATA,    /* under --format=binary */
} InputKind;

typedef struct {
    InputKind kind;
    const char *name; /* as written, so relative to the command's directory */
    InputState state;
    unsigned group;           /* the same number for all inputs of one --start-group, or 0 */
    const Argument *argument; /* its argument in the command, or NULL if the driver adds it */
} LinkerInput;

typedef enum { LINK_PROGRAM, LINK_SHARED, LINK_RELOCATABLE } LinkKind;
typedef enum { LINKER_BFD, LINKER_GOLD, LINKER_LLD, LINKER_MOLD } LinkerKind;
typedef enum { UNRESOLVED_DEFAULT, UNRESOLVED_REPORT, UNRESOLVED_IGNORE } UnresolvedPolicy;

typedef struct {
    bool is_static; /* -static: prefer the archives of uninstalled Libtool libraries */
    const char *export_list, *export_regex; /* -export-symbols and -export-symbols-regex */
} LibtoolOptions;

typedef struct {
    VEC(LinkerInput) inputs;
    LinkKind kind; /* LINK_SHARED for a Libtool .la output */
    LinkerKind linker;
    bool is_static;
    const char *emulation, *entry;

    const char *sysroot;
    Strings library_dirs; /* -L, with a leading "=" or "$SYSROOT" replaced */
    bool has_no_default_dirs;
    Strings run_paths, link_paths; /* -rpath and -rpath-link, split at colons; $ORIGIN stays */

    /* For undefined symbols in shared libraries: --[no-]allow-shlib-undefined and the like. */
    UnresolvedPolicy in_libraries;
    bool warns_of_unresolved; /* --warn-unresolved-symbols */
    Strings undefined;        /* -u */
    Strings required;         /* --require-defined */
    Strings wrapped;          /* --wrap */
    Strings definitions;      /* each SYMBOL=EXPRESSION of --defsym */

    Strings version_scripts;
    Strings excluded_libraries; /* --exclude-libs: names of archives, or "ALL" */

    LibtoolOptions libtool;
} LinkOptions;

/* Returns what LINE itself specifies. driver_link_options() includes what the driver adds. */
LinkOptions link_options_of(Arena *arena, const CommandLine *line);

/*
 * Returns the options of the command LINKER, with LINE's inputs and directories substituted for
 * PLACEHOLDER_INPUT and PLACEHOLDER_DIR. LINKER is what LINE's driver runs for those placeholders.
 */
LinkOptions link_options_within(Arena *arena, const CommandLine *line, const CommandLine *linker);

#define PLACEHOLDER_INPUT "/dev/null"
#define PLACEHOLDER_DIR "/dev/null/dir"
