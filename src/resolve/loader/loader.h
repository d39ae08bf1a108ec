/*
 * A model of glibc's dynamic loader. Given a program, library or plugin, it finds the libraries
 * that would be loaded and the symbols that would stay unbound. We model the loader because running
 * it may execute untrusted code, and because it cannot load files for another architecture or from
 * a DESTDIR.
 *
 * 1. loader.c makes one Module for each file, which all processes share.
 * 2. image.c loads a file and its dependencies into an Image, which describes one process. It finds
 *    each library with resolve/library_search.c.
 * 3. binder.c binds the symbols and checks the symbol versions of an Image.
 *
 * A check can override the search through the two hooks in Loader. tests/audit/differential.py
 * compares the model with the real loader on generated trees.
 */
#pragma once

#include "resolve/installed.h"
#include "resolve/library_search.h"

/* A file that the loader has opened. */
typedef struct {
    uint32_t id; /* the index in Loader.modules */
    const BinaryFile *file;
    const char *path;     /* with symlinks resolved */
    const char *shown;    /* the name in reports */
    const char *location; /* InstalledFile.location; for a file outside the tree, PATH */
    const Binary *binary; /* NULL if the file cannot be read */
    const char *problem;  /* why the file or its relocations cannot be read; or NULL */
    bool is_in_tree;      /* one of the files that the user asked about */
    bool is_runnable;     /* a program, including an old PIE that is marked as a library */
    bool is_set_id;       /* set-id or with capabilities, so it runs in secure mode */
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
    /* If set, it receives the result of each search and returns the library to use instead. */
    FoundLibrary (*redirect)(void *data, const Image *image, const Module *needer, const char *name,
                             const FoundLibrary *found);
    /* If set, a search skips each file for which this returns false. */
    bool (*is_visible)(void *data, const Image *image, const Module *needer, const char *name,
                       const LibraryCandidate *candidate);
    void *data;   /* passed to both hooks */
    bool is_musl; /* model musl, where a RUNPATH is inherited like an RPATH */
} Loader;

/* Creates a loader. LIBRARY_PATH is the value of LD_LIBRARY_PATH, or NULL. */
Loader *loader_create(const Context *context, BinaryCache *cache, Root *root,
                      const char *library_path);

/* Returns the Module for FILE, creating it on first use. */
Module *loader_module(Loader *loader, const BinaryFile *file);
/* Returns the Module for the file at the real PATH. */
Module *loader_open(Loader *loader, const char *path);
/* Returns the Module for a file of the user's tree, and marks it as being in the tree. */
Module *loader_add(Loader *loader, const InstalledFile *file);
/* Returns the library NAME as found for a program of SAMPLE's machine with no run path, or NULL. */
Module *loader_find_in_system(Loader *loader, const Module *sample, const char *name);

/* Returns whether MODULE is an ELF shared library or program. */
bool module_is_loadable(const Module *module);
/* Returns the soname, or the file name if there is no soname. */
const char *module_name(const Module *module);
/* Returns when the loader looks up SYMBOL. The first call for a module reads its relocations. */
SymbolUse module_use(Arena *arena, Module *module, const Symbol *symbol);
