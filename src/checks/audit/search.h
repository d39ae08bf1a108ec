/* Where glibc's loader looks for a library, and what it does with each file that it meets. */
#pragma once

#include "checks/audit/module.h"
#include "resolve/root.h"

typedef enum {
    VIA_RPATH,
    VIA_ENVIRONMENT,
    VIA_RUNPATH,
    VIA_CONFIGURATION, /* a folder of ld.so.conf that the cache does not know yet */
    VIA_CACHE,
    VIA_DEFAULT,
    VIA_NAME, /* no search: the name is a path */
} Via;

typedef struct {
    const char *path;    /* absolute, with $ORIGIN and the like filled in */
    const char *spelled; /* as the run path has it */
    Via via;
    const Module *owner; /* whose run path it is; or NULL */
    bool is_relative;    /* to the current folder */
} SearchDir;

typedef VEC(SearchDir) SearchDirs;

typedef struct {
    Arena *arena;
    Root *root;
    Catalogue *catalogue;
    const char *current_dir;
    SearchDirs environment;
    Map cache;
    bool has_cache;
    Strings configured; /* installed paths, from ld.so.conf */
    Map system_dirs;    /* from a machine's name to its SystemDirs */
    Map variants;       /* from a folder to the Strings of its glibc-hwcaps folders */
} Search;

/* LIBRARY_PATH is as LD_LIBRARY_PATH. A damaged cache is left out, with the reason in ERROR. */
bool search_open(Search *search, Root *root, Catalogue *catalogue, const char *library_path,
                 Error *error);

/* The folders of OWNER's run path, if it was found in the folder ORIGIN. */
SearchDirs search_run_path(Search *search, const Module *owner, const char *origin);

typedef struct {
    const char *name;
    const Module *needer;
    const char *origin;
    const SearchDirs *rpath; /* the needer's, then that of each file on the way up to the program */
    const SearchDirs *runpath;
    Strings *trail; /* if not NULL, gets every place that is tried */
} Request;

typedef struct {
    Module *module;   /* where the search ended; it may be of no use. NULL if nothing was found */
    const char *path; /* as it was found */
    SearchDir dir;
    const Module *skipped; /* the first file of that name that is for another processor */
} Found;

Found search_library(Search *search, const Request *request);
/* What a file like NEEDER, but with no run path, would get for NAME; or NULL. */
Module *search_system(Search *search, const Module *needer, const char *name);

/* Such as "RUNPATH of libx.so". */
const char *search_dir_source(Arena *arena, const SearchDir *dir);
