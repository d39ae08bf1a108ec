/*
 * The model of the static linker, which tells what a failed link has read and who refers to each
 * name that it lacks. A LinkJob is what one command comes to once Libtool, nvcc, the compiler and
 * the library search have had their say. symbols.h resolves it.
 */
#pragma once

#include "base/map.h"

#include "command/link_options.h"
#include "core/engine.h"
#include "resolve/binary_cache.h"

#include <regex.h>

typedef struct LinkFile LinkFile;
typedef VEC(LinkFile *) LinkFiles;

/* There is one for each path, so they can be compared by address. */
struct LinkFile {
    const char *path;
    const Binary *binary;   /* NULL if it cannot be read */
    const char *failure;    /* why not */
    const char *text;       /* of a linker script or a .la file, once it is known */
    LinkFiles members;      /* of an archive */
    bool is_provided;       /* by the caller: what is on disk does not count */
    uint32_t *name_numbers; /* of its symbols, once they have been through the core */
};

typedef struct Linker Linker;

/* It lives as long as the context's arena. One thread at a time may use it. */
Linker *linker_create(const Context *context, Engine *engine, BinaryCache *cache);

/* The file at PATH, read if it is new; NULL if there is none. */
LinkFile *linker_file(Linker *linker, const char *path);
/* Lets BINARY stand at PATH, in the jobs that exist too. */
void linker_provide(Linker *linker, const char *path, const Binary *binary);

typedef struct {
    LinkFile *file;   /* an object, an archive or a shared library, unless it cannot be read */
    const char *word; /* the -lNAME or path that brought it in, perhaps through a script */
    unsigned group;   /* the same for those of one --start-group; else 0 */
    InputState state;
    bool is_implied; /* the compiler adds it */
} LinkInput;

/* A -lNAME and what became of it. */
typedef struct {
    const char *name;
    LinkFile *found; /* or NULL */
    bool is_static;
} NamedLibrary;

typedef struct {
    Map names;
    Strings wildcards;
} SymbolPatterns;

/* What decides which of an output's definitions other files can use. */
typedef struct {
    SymbolPatterns global, local; /* of the version scripts */
    Strings excluded_archives;    /* --exclude-libs */
    const regex_t *regex;         /* Libtool's -export-symbols-regex, or NULL */
} ExportRules;

typedef struct {
    const char *dir;
    LinkerKind kind;
    Machine machine; /* that it links for; FORMAT_NONE if nothing says */
    bool is_shared, is_static;

    VEC(LinkInput) inputs; /* in order, and as often as each is named */
    VEC(NamedLibrary) libraries;
    VEC(LinkInput) unfit;          /* those that are for another processor */
    Strings search_dirs;           /* for -l, in order, with the next last */
    Strings default_dirs;          /* the linker's own */
    Strings run_paths, link_paths; /* -rpath, -rpath-link */

    bool allows_shlib_undefined; /* in shared libraries */
    /* What options define (--defsym), must have (--require-defined) or look for (-u, -e). */
    LinkFile *option_symbols;
    LinkFile *wrapped_symbols; /* for each --wrap: NAME, __wrap_NAME and __real_NAME */
    ExportRules exports;
} LinkJob;

/*
 * What LINE, a command of Libtool, nvcc, a compiler or the linker, would link if it ran in DIR.
 * With "." for DIR, relative paths stay relative.
 * Without ASKS_DRIVER nothing is run, and what the driver would add is lacking.
 * A source in it counts as the object that was provided at its path, if one was.
 */
LinkJob *linker_job(Linker *linker, const CommandLine *line, const char *dir, bool asks_driver);

typedef struct {
    LinkFile *file;  /* NULL if there is none */
    const char *via; /* what has led to it: "-rpath-link" */
} NeededLibrary;

/* The library that JOB's linker would take for SONAME, which USER needs. */
NeededLibrary linker_find_needed(Linker *linker, Arena *arena, const LinkJob *job,
                                 const LinkFile *user, const char *soname);
