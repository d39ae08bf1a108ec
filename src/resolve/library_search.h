/*
 * Finds the file for a name in DT_NEEDED, as glibc's dynamic loader does. A name that contains a
 * slash is used as a path. Any other name is searched for in:
 *
 * 1. the RPATH directories that the caller passes;
 * 2. LD_LIBRARY_PATH;
 * 3. the RUNPATH directories that the caller passes;
 * 4. the directories of a DESTDIR that ldconfig will add to the cache after installation;
 * 5. ld.so.cache;
 * 6. the loader's default directories.
 *
 * In each directory the glibc-hwcaps subdirectories come first. A file for another architecture is
 * skipped, and any other file ends the search, even if it is not a library. The state has three
 * levels: a LibrarySearch for each Root, a SystemLoader for each interpreter, and SearchRules for
 * each process. Only one thread at a time may use a LibrarySearch.
 */
#pragma once

#include "resolve/glibc.h"
#include "resolve/run_path.h"

/*
 * Searches as the static linker does instead. Returns the first file called NAME in DIRS that is a
 * shared library for MACHINE or is unreadable, or NULL. An absolute NAME is used as it is.
 */
const BinaryFile *library_in_dirs(BinaryCache *cache, Arena *arena, const Strings *dirs,
                                  const char *name, Machine machine);

/* The step of the search that found a library. */

typedef enum {
    VIA_NAME, /* no search: the name is a path */
    VIA_RPATH,
    VIA_ENVIRONMENT,
    VIA_RUNPATH,
    VIA_CONFIGURATION, /* a directory of the DESTDIR that ldconfig will add to the cache */
    VIA_CACHE,
    VIA_DEFAULT,
    VIA_PYTHON, /* no search: Python code has loaded the library already */
} Via;

typedef struct {
    const char *path;    /* an absolute local path, with $ORIGIN and the like expanded */
    const char *spelled; /* the entry as written in the run path */
    Via via;
    const BinaryFile *owner; /* the file whose run path has the entry; or NULL */
    bool is_relative;        /* the entry depends on the current directory */
    bool is_refused;         /* the loader skips the entry because the program is set-id */
} SearchDir;

typedef VEC(SearchDir) SearchDirs;

/* The system whose default directories apply inside a DESTDIR. */
typedef enum { LAYOUT_OF_ROOT, LAYOUT_DEBIAN, LAYOUT_RED_HAT } SystemLayout;

/* One dynamic loader, and the places that it searches in every process. */
typedef struct {
    Glibc glibc;
    Machine machine;
    const Map *cache; /* from ld_cache_parse(); NULL if there is no cache */
    SearchDirs staged, defaults;
    Map subdirs; /* from a directory to the Strings of its hwcaps subdirectories and itself */
} SystemLoader;

typedef struct {
    Arena *arena;
    BinaryCache *files;
    Root *root;
    Strings library_path; /* the entries of LD_LIBRARY_PATH */
    Strings configured;   /* from ld_conf_dirs() */
    SystemLayout layout;  /* may be set before the first search */
    Map loaders, caches;
    Map damaged_caches; /* from a cache's path to the error; the search ignores these caches */
} LibrarySearch;

/* Creates a search. LIBRARY_PATH is the value of LD_LIBRARY_PATH, or NULL. */
LibrarySearch *library_search_open(BinaryCache *files, Root *root, const char *library_path);

/* Returns the shared library NAME as found for a MACHINE program without a run path, or NULL. */
const BinaryFile *library_search_system(LibrarySearch *search, Machine machine, const char *name);
/* Returns the loader INTERPRETER for MACHINE. NULL means that machine's usual loader. */
SystemLoader *library_search_loader(LibrarySearch *search, Machine machine,
                                    const char *interpreter);

/* The settings that apply to every search in one process. */
typedef struct {
    SystemLoader *loader;
    bool is_secure;      /* the program is set-id */
    const char *program; /* the program's path, or NULL if the program is unknown */
    SearchDirs environment;
} SearchRules;

SearchRules library_search_rules(LibrarySearch *search, SystemLoader *loader, const char *program,
                                 bool is_secure);

/* Returns the expanded run path of OWNER. PATH, by which OWNER was opened, determines $ORIGIN. */
SearchDirs library_search_run_path(const LibrarySearch *search, const SearchRules *rules,
                                   const BinaryFile *owner, const char *path);
/*
 * Expands the tokens in NAME, a DT_NEEDED entry of the file at PATH. Returns NULL if the loader
 * would refuse the name or could not expand it.
 */
const char *library_search_expand(const LibrarySearch *search, const SearchRules *rules,
                                  const char *name, const char *path);

typedef enum {
    PLACE_SEARCHED,
    PLACE_NAMED,   /* the library is named by this path */
    PLACE_REFUSED, /* see SearchDir.is_refused */
    PLACE_DANGLING_SYMLINK,
    PLACE_FOREIGN_FILE,
    PLACE_HIDDEN, /* rejected by LibraryRequest.is_visible */
} PlaceKind;

typedef struct {
    PlaceKind kind;
    const char *path;
    SearchDir dir;
    const BinaryFile *file; /* for PLACE_FOREIGN_FILE */
} TriedPlace;

typedef VEC(TriedPlace) TriedPlaces;

typedef struct {
    const char *path, *real; /* the path as found, and with symlinks resolved */
    Via via;
} LibraryCandidate;

typedef struct {
    const SearchRules *rules;
    const char *name;                  /* already expanded; if it is a path, a local one */
    const SearchDirs *rpath, *runpath; /* either may be NULL */
    bool skips_default_dirs;
    TriedPlaces *tried; /* if not NULL, receives every place that is tried */
    /* If set, the search skips each file for which this returns false. */
    bool (*is_visible)(const void *data, const LibraryCandidate *candidate);
    const void *data;
} LibraryRequest;

typedef struct {
    const BinaryFile *file; /* the file that ended the search, even if unusable; or NULL */
    const char *path;       /* the path as found, before symlinks are resolved */
    SearchDir dir;
    const BinaryFile *foreign; /* the first file skipped for its architecture; or NULL */
} FoundLibrary;

FoundLibrary library_search(LibrarySearch *search, const LibraryRequest *request);
