/*
 * The files of a whole tree, each with its outline. It says where a name is written, for advice and
 * for doubts. What a unit has is for the front end or the compiler to say.
 */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "source/file_outline.h"

typedef struct Source Source;
typedef VEC(Source *) SourceList;

struct Source {
    const char *path;    /* absolute */
    const char *failure; /* why it could not be read; or NULL */
    size_t number;       /* its place in Sources.all */
    FileOutline outline;
    SourceList includers; /* those that include it directly, as far as their paths tell */
    SourceList readers;   /* what sources_including() gave, once it was asked */
    bool is_header;       /* by its name, it has declarations, and no code of its includer's */
    bool is_compilable;
    bool is_cuda_only; /* it is built only with CUDA */
};

typedef struct {
    Arena *arena;
    SourceList all;    /* C, C++ and CUDA files, their headers, and folders that cannot be read */
    Strings makefiles; /* Makefile.am files */
    Strings others;    /* every other file that is no build product */
    Strings dangling;  /* symlinks to nothing, which may have been folders */
    Map by_path, by_dir;
    Map by_name; /* as header_named() takes it */
    Map definers;
} Sources;

/* Reads everything below ROOTS, which must not overlap. It follows symlinks, each folder once. */
Sources *sources_read(const Context *context, const Strings *roots);
/* The source at PATH, read now if it is new, as a generated one is. */
Source *sources_obtain(Sources *sources, const char *path);

/* Those that spell out a definition of NAME which other files could link to. */
SourceList sources_with_definition(const Sources *sources, const char *name);
/* The first of that name and kind, or NULL. */
const OutlineEntry *source_entry(const Source *source, Atom name, EntryKind kind);
/* SOURCE and all that include it, however indirectly. */
SourceList sources_including(const Sources *sources, Source *source);

typedef struct {
    const Source *source; /* NULL if there is none */
    unsigned line;
} UseSite;

/* The use of NAME that best explains why USER's object refers to it. */
UseSite use_site_for(const Sources *sources, const Source *user, const char *name);
/* Whether any of them uses WORD in its code or its macros. */
bool sources_use(const Sources *sources, const char *word);

bool is_c_family(const char *path);
/* Whether PATH is a kind of file that is compiled, and not just included. */
bool is_compilable(const char *path);
