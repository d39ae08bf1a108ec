/*
 * The model of the static linker. A Linker knows the files, those on disk and those that a build
 * has yet to make. A LinkJob is what one command comes to once Libtool, nvcc, the compiler and the
 * library search have had their say. symbols.h resolves it.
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
    void *owner;            /* the caller's own record of it */
    uint32_t *name_numbers; /* of its symbols, once they have been through the core */
};

/* What DT_NEEDED will call it. */
const char *link_file_soname(const LinkFile *library);

typedef struct Linker Linker;

/* It lives as long as the context's arena. One thread at a time may use it. */
Linker *linker_create(const Context *context, Engine *engine, BinaryCache *cache);

/* Makes a path that does not exist stand for REDIRECT(DATA, path), if that one does. */
void linker_redirect(Linker *linker, const char *(*redirect)(const void *data, const char *path),
                     const void *data);

/* The file at PATH, read if it is new; NULL if there is none. */
LinkFile *linker_file(Linker *linker, const char *path);
/* Lets BINARY stand at PATH, in the jobs that exist too. The caller may add members or a text. */
LinkFile *linker_provide(Linker *linker, const char *path, const Binary *binary);

/* Lets PATH be another name for FILE, as a symlink would. */
void linker_alias(Linker *linker, const char *path, LinkFile *file);
/* Due when files have been made since a job was worked out. */
void linker_forget_absences(Linker *linker);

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
    LinkFile *found;   /* or NULL */
    LinkFile *skipped; /* the first that is for another processor, or NULL */
    bool is_static, is_implied;
} NamedLibrary;

typedef struct {
    Map names;
    Strings wildcards;
} SymbolPatterns;

/* What decides which of an output's definitions other files can use. */
typedef struct {
    bool exports_all;             /* --export-dynamic */
    bool exports_data;            /* --dynamic-list-data */
    SymbolPatterns dynamic;       /* of --dynamic-list and --export-dynamic-symbol */
    SymbolPatterns global, local; /* of the version scripts */
    Strings excluded_archives;    /* --exclude-libs */
    const regex_t *regex;         /* Libtool's -export-symbols-regex, or NULL */
} ExportRules;

typedef struct {
    const char *dir;
    LinkerKind kind;
    Machine machine;    /* that it links for; FORMAT_NONE if nothing says */
    const char *soname; /* or NULL */
    bool is_shared, is_static;

    VEC(LinkInput) inputs; /* in order, and as often as each is named */
    VEC(NamedLibrary) libraries;
    VEC(LinkInput) unfit; /* those that are for another processor */
    LinkFiles scripts;    /* the linker scripts, version scripts and .la files that it reads */
    Strings missing;      /* the paths that it names, and that do not exist */
    Strings search_dirs;  /* for -l, in order, with the next last */
    Strings default_dirs; /* the linker's own */
    Strings run_paths, link_paths; /* -rpath, -rpath-link */

    bool allows_undefined;       /* in objects */
    bool allows_shlib_undefined; /* in shared libraries */
    bool allows_duplicates, binds_now;
    bool drops_unused_code; /* --gc-sections or -flto: only the linker knows what is left */
    /* What options define (--defsym), must have (--require-defined) or look for (-u, -e). */
    LinkFile *option_symbols;
    LinkFile *wrapped_symbols; /* for each --wrap: NAME, __wrap_NAME and __real_NAME */
    ExportRules exports;

    /* Why the compiler would not say what it adds, so that libraries are lacking here; or NULL. */
    const char *failure;
    /* The first thing in it that the model does not cover, such as an unknown option; or NULL. */
    const char *unmodelled;
} LinkJob;

/*
 * What LINE, a command of Libtool, nvcc, a compiler or the linker, would link if it ran in DIR.
 * With "." for DIR, relative paths stay relative.
 * Without ASKS_DRIVER nothing is run, and what the driver would add is lacking.
 * A source in it counts as the object that was provided at its path, if one was.
 */
LinkJob *linker_job(Linker *linker, const CommandLine *line, const char *dir, bool asks_driver);

/* The value of NAME in the libtool script at PATH; "" if it has none. */
const char *linker_libtool_setting(Linker *linker, const char *path, const char *name);
/* The contents of a script or a .la file; NULL if it cannot be read. */
const char *linker_text_of(Linker *linker, LinkFile *file);

/* Where JOB's linker would look for the libraries that USER needs, in order. USER may be NULL. */
Strings linker_needed_dirs(const Linker *linker, Arena *arena, const LinkJob *job,
                           const LinkFile *user);
/* The library that it would take for SONAME there, or NULL. */
LinkFile *linker_find_needed(Linker *linker, Arena *arena, const LinkJob *job, const LinkFile *user,
                             const char *soname);
