/*
 * A model of the static linker. It tells which files a link reads and which of them refer to each
 * undefined symbol. It never decides whether a link succeeds; only the real linker does.
 *
 * 1. job.c turns a command into a LinkJob, the ordered list of input files. libtool.c expands a
 *    Libtool command, the compiler driver adds its implicit inputs, settings.c applies the options,
 *    and each -l and linker script is resolved to files.
 * 2. files.c reads each file once for all links, and interns the symbol names.
 * 3. table.c loads the inputs into a symbol table, extracting archive members and dropping
 *    --as-needed libraries as GNU ld, gold, lld or mold would.
 * 4. symbols.c lists the undefined symbols in that table, and references.c finds the objects whose
 *    references decide the outcome.
 *
 * The links of one build share most of their inputs, so the files and the interned names belong to
 * the Linker, and the symbol table is an array that is indexed by a name's number.
 */
#pragma once

#include "base/map.h"

#include "command/link_options.h"
#include "core/engine.h"
#include "resolve/binary_cache.h"

#include <regex.h>

typedef struct LinkFile LinkFile;
typedef VEC(LinkFile *) LinkFiles;

/* An input file. Each path has one LinkFile, so they can be compared by address. */
struct LinkFile {
    const char *path;
    const Binary *binary;   /* NULL if the file cannot be read */
    const char *failure;    /* why the file or its symbols cannot be read; or NULL */
    const char *text;       /* the contents of a linker script or .la file, once read */
    LinkFiles members;      /* the members, if this is an archive */
    bool is_provided;       /* set by linker_provide(); the file on disk is ignored */
    uint32_t *name_numbers; /* for each symbol, the number of its interned name */
};

typedef struct Linker Linker;

/* Creates a linker model, which lives as long as the context's arena. It is not thread-safe. */
Linker *linker_create(const Context *context, Engine *engine, BinaryCache *cache);

/* Returns the file at PATH, reading it on first use, or NULL if it does not exist. */
LinkFile *linker_file(Linker *linker, const char *path);
/* Uses BINARY as the contents of the file at PATH, in existing jobs as well as new ones. */
void linker_provide(Linker *linker, const char *path, const Binary *binary);

typedef struct {
    LinkFile *file;   /* an object, an archive, a shared library or an unreadable file */
    const char *word; /* the -lNAME or path that named it, or named its linker script */
    unsigned group;   /* equal for the inputs of one --start-group; 0 outside a group */
    InputState state;
    bool is_implied; /* added by the compiler driver */
} LinkInput;

/* A -lNAME option and the result of searching for it. */
typedef struct {
    const char *name;
    LinkFile *found; /* or NULL */
    bool is_static;
} NamedLibrary;

typedef struct {
    Map names;
    Strings wildcards;
} SymbolPatterns;

/* The rules that decide which definitions the output exports. */
typedef struct {
    SymbolPatterns global, local; /* the patterns of the version scripts */
    Strings excluded_archives;    /* --exclude-libs */
    const regex_t *regex;         /* Libtool's -export-symbols-regex, or NULL */
} ExportRules;

typedef struct {
    const char *dir;
    LinkerKind kind;
    Machine machine; /* the target architecture; FORMAT_NONE if unknown */
    bool is_shared, is_static;

    VEC(LinkInput) inputs; /* in order, with repeats */
    VEC(NamedLibrary) libraries;
    VEC(LinkInput) incompatible;   /* the inputs skipped for their architecture */
    Strings search_dirs;           /* for -l, in order; normally ends with default_dirs */
    Strings default_dirs;          /* the directories built into the linker */
    Strings run_paths, link_paths; /* -rpath, -rpath-link */

    bool allows_shlib_undefined; /* shared libraries may have undefined symbols */
    /* A synthetic object with the symbols of --defsym, --require-defined, -u and -e. */
    LinkFile *option_symbols;
    LinkFile *wrapped_symbols; /* for each --wrap: NAME, __wrap_NAME and __real_NAME */
    ExportRules exports;
} LinkJob;

/*
 * Returns the job for running LINE in DIR. LINE is a command of Libtool, nvcc, a compiler or the
 * linker. If DIR is ".", relative paths stay relative. Unless ASKS_DRIVER is set, no program is
 * run, and the job lacks the driver's implicit inputs. A source file is an input only if
 * linker_provide() has supplied an object for its path.
 */
LinkJob *linker_job(Linker *linker, const CommandLine *line, const char *dir, bool asks_driver);

typedef struct {
    LinkFile *file;  /* NULL if not found */
    const char *via; /* the source of the directory, such as "-rpath-link" */
} NeededLibrary;

/* Searches, as JOB's linker would, for the library SONAME in the DT_NEEDED of USER. */
NeededLibrary linker_find_needed(Linker *linker, Arena *arena, const LinkJob *job,
                                 const LinkFile *user, const char *soname);
