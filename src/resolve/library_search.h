/* From a name in DT_NEEDED to a file: as GNU ld looks for it, and as glibc's loader does. */
#pragma once

#include "resolve/glibc.h"
#include "resolve/run_path.h"

/*
 * The linker's way: the first NAME in DIRS that is a shared library for MACHINE, or that cannot be
 * read. NULL if there is none. A NAME that is an absolute path is taken as it is.
 */
const BinaryFile *library_in_dirs(BinaryCache *cache, Arena *arena, const Strings *dirs,
                                  const char *name, Machine machine);

/* The rest is the loader's way. One thread at a time may use it. */

typedef enum {
    VIA_NAME, /* no search: the name is a path */
    VIA_RPATH,
    VIA_ENVIRONMENT,
    VIA_RUNPATH,
    VIA_CONFIGURATION, /* a staged folder of ld.so.conf, which the cache will know once installed */
    VIA_CACHE,
    VIA_DEFAULT,
    VIA_PYTHON, /* no search either: Python code has loaded it before */
} Via;

typedef struct {
    const char *path;    /* ours: absolute, with $ORIGIN and the like filled in */
    const char *spelled; /* as the run path has it */
    Via via;
    const BinaryFile *owner; /* whose run path it is; or NULL */
    bool is_relative;        /* to the current folder */
    bool is_refused;         /* by a set-id program's loader, which therefore skips it */
} SearchDir;

typedef VEC(SearchDir) SearchDirs;

/* Whose default folders a DESTDIR is judged by. */
typedef enum { LAYOUT_OF_ROOT, LAYOUT_DEBIAN, LAYOUT_RED_HAT } SystemLayout;

/* One loader, and the places where it looks for any process. */
typedef struct {
    Glibc glibc;
    Machine machine;
    const Map *cache; /* as from ld_cache_parse(); NULL if there is none */
    SearchDirs staged, defaults;
    Map subdirs; /* from a folder to the Strings of those that are tried for it */
} SystemLoader;

typedef struct {
    Arena *arena;
    BinaryCache *files;
    Root *root;
    Strings library_path; /* the entries of LD_LIBRARY_PATH */
    Strings configured;   /* as from ld_conf_dirs() */
    SystemLayout layout;  /* may be set before the first search */
    Map loaders, caches;
    Map damaged_caches; /* from a path to the reason; the search goes on without them */
} LibrarySearch;

/* LIBRARY_PATH is as LD_LIBRARY_PATH, and may be NULL. */
LibrarySearch *library_search_open(BinaryCache *files, Root *root, const char *library_path);

/* The shared library that a program for MACHINE with no run path would get for NAME; or NULL. */
const BinaryFile *library_search_system(LibrarySearch *search, Machine machine, const char *name);
/* The loader for MACHINE: INTERPRETER, or with NULL the usual one. */
SystemLoader *library_search_loader(LibrarySearch *search, Machine machine,
                                    const char *interpreter);

/* What holds for every search in one process. */
typedef struct {
    SystemLoader *loader;
    bool is_secure;      /* the program is set-id */
    const char *program; /* the path of the program, or NULL for one that is not in view */
    SearchDirs environment;
} SearchRules;

SearchRules library_search_rules(LibrarySearch *search, SystemLoader *loader, const char *program,
                                 bool is_secure);

/* The folders of OWNER's run path, where OWNER was opened as PATH. */
SearchDirs library_search_run_path(const LibrarySearch *search, const SearchRules *rules,
                                   const BinaryFile *owner, const char *path);
/* NAME from its DT_NEEDED with the tokens replaced; NULL if the loader refuses to. */
const char *library_search_expand(const LibrarySearch *search, const SearchRules *rules,
                                  const char *name, const char *path);

typedef enum {
    PLACE_SEARCHED,
    PLACE_NAMED,   /* the name is this path */
    PLACE_REFUSED, /* see SearchDir.is_refused */
    PLACE_DANGLING_SYMLINK,
    PLACE_FOREIGN_FILE,
    PLACE_HIDDEN, /* by LibraryRequest.is_visible */
} PlaceKind;

typedef struct {
    PlaceKind kind;
    const char *path;
    SearchDir dir;
    const BinaryFile *file; /* the foreign one */
} TriedPlace;

typedef VEC(TriedPlace) TriedPlaces;

typedef struct {
    const char *path, *real; /* as it is found, and without symlinks */
    Via via;
} LibraryCandidate;

typedef struct {
    const SearchRules *rules;
    const char *name;                  /* expanded; a path in it is ours */
    const SearchDirs *rpath, *runpath; /* either may be NULL */
    bool skips_default_dirs;
    TriedPlaces *trail; /* if not NULL, gets every place that is tried */
    /* If set, the search goes on as if a file that it refuses were not there. */
    bool (*is_visible)(const void *data, const LibraryCandidate *candidate);
    const void *data;
} LibraryRequest;

typedef struct {
    const BinaryFile *file; /* where the search ended, even if it is of no use; or NULL */
    const char *path;       /* as it was found */
    SearchDir dir;
    const BinaryFile *foreign; /* the first file that was skipped for being another processor's */
} FoundLibrary;

FoundLibrary library_search(LibrarySearch *search, const LibraryRequest *request);
