/* What a link command asks of the linker: its inputs in order, and the settings of the whole link.
 */
#pragma once

#include "command/command_line.h"

/* The options that hold from where they stand, and that --push-state saves. */
typedef struct {
    bool is_static; /* -Bstatic: only an archive will do */
    bool is_as_needed;
    bool is_whole_archive;
} InputState;

typedef enum {
    INPUT_FILE,    /* an object, a library, a linker script; Libtool's .lo and .la */
    INPUT_LIBRARY, /* the NAME of -lNAME, or the ":FILE" of -l:FILE */
    INPUT_SOURCE,  /* which the driver compiles first */
    INPUT_SCRIPT,  /* of -T */
    INPUT_SYMBOLS, /* of --just-symbols */
    INPUT_DATA,    /* under --format=binary */
} InputKind;

typedef struct {
    InputKind kind;
    const char *name; /* as written, and so relative to where the command runs */
    InputState state;
    unsigned group;           /* those of one --start-group share a number; 0 outside any */
    const Argument *argument; /* the command's own; NULL for what the driver adds */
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
    LinkKind kind; /* a .la is LINK_SHARED */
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
    Strings excluded_libraries; /* archives' names, or "ALL" */

    LibtoolOptions libtool;
} LinkOptions;

/* What LINE itself says. driver_link_options() also has what its driver adds. */
LinkOptions link_options_of(Arena *arena, const CommandLine *line);

/*
 * The same with LINE's inputs and folders put into LINKER, the command that its driver runs when
 * it is given PLACEHOLDER_INPUT and PLACEHOLDER_DIR.
 */
LinkOptions link_options_within(Arena *arena, const CommandLine *line, const CommandLine *linker);

#define PLACEHOLDER_INPUT "/dev/null"
#define PLACEHOLDER_DIR "/dev/null/dir"
