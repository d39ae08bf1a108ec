/*
 * A model of glibc's loader, which may not be run on other people's files. It has three parts:
 * resolve/library_search finds a library, image.h maps all files of a process, and binder.h binds
 * their symbols. This header has what they share. tests/audit/differential.py tests them.
 */
#pragma once

#include "resolve/installed.h"
#include "resolve/library_search.h"

/* A file that the loader has met. */
typedef struct {
    uint32_t id; /* its place in Loader.modules */
    const BinaryFile *file;
    const char *path;     /* real */
    const char *shown;    /* as the user would name it */
    const char *location; /* as in InstalledFile; outside the tree, its path */
    const Binary *binary; /* NULL if it cannot be read */
    const char *problem;  /* why not; or why its relocations cannot */
    bool is_in_tree;      /* among the files that the user asked about */
    bool is_runnable;     /* a program, even an old PIE that is marked as a library */
    bool is_set_id;       /* or has capabilities: it runs in secure mode */
    bool calls_dlopen;
    const SymbolUse *uses; /* see module_use() */
} Module;

typedef VEC(Module *) Modules;
typedef struct Image Image;

typedef struct {
    const Context *context;
    Arena *arena;
    LibrarySearch *search;
    Modules modules;
    Map by_path;
    /* If set, it has the last word on each search, as to put one release for another. */
    FoundLibrary (*redirect)(void *data, const Image *image, const Module *needer, const char *name,
                             const FoundLibrary *found);
    /* If set, a search passes over the files that it refuses. */
    bool (*is_visible)(void *data, const Image *image, const Module *needer, const char *name,
                       const LibraryCandidate *candidate);
    void *data;   /* for both */
    bool is_musl; /* whose loader hands a RUNPATH down as it does an RPATH */
} Loader;

/* LIBRARY_PATH is as LD_LIBRARY_PATH, and may be NULL. */
Loader *loader_create(const Context *context, BinaryCache *cache, Root *root,
                      const char *library_path);

Module *loader_module(Loader *loader, const BinaryFile *file);
/* The same for the file at a real PATH. */
Module *loader_open(Loader *loader, const char *path);
/* The same for one of the user's tree. */
Module *loader_add(Loader *loader, const InstalledFile *file);
/* What a program like SAMPLE, but with no run path, would get for NAME; or NULL. */
Module *loader_find_in_system(Loader *loader, const Module *sample, const char *name);

/* Whether it is a shared library or a program. */
bool module_is_loadable(const Module *module);
/* Its soname, or else its file's name. */
const char *module_name(const Module *module);
/* When the loader looks up one of its symbols. The first call reads the relocations. */
SymbolUse module_use(Arena *arena, Module *module, const Symbol *symbol);
