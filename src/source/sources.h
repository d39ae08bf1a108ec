/*
 * An index of the files in a source tree, each with its outline. It tells where a name is written,
 * which is enough to suggest a fix or to lower the confidence of a finding. Only the front end or
 * the compiler can tell which symbols a unit really has.
 */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "command/file_type.h"
#include "source/file_outline.h"

typedef struct Source Source;
typedef VEC(Source *) SourceList;

struct Source {
    const char *path;    /* absolute */
    const char *failure; /* why the file could not be read, or NULL */
    size_t number;       /* the index in Sources.all */
    FileOutline outline;
    SourceList includers; /* the files that appear to include this one directly */
    SourceList readers;   /* the cached result of sources_including() */
    bool is_header;       /* judging by the suffix; a fragment such as .inc is not a header */
    bool is_compilable;
    bool is_cuda_only; /* the file is built only with CUDA */
};

typedef struct {
    Arena *arena;
    SourceList all;    /* C, C++ and CUDA files and headers, and unreadable directories */
    Strings makefiles; /* Makefile.am files */
    Strings others;    /* all other files, except build products */
    Strings dangling;  /* broken symlinks, which may have led to directories */
    Map by_path, by_dir;
    Map by_name; /* in the form that header_search() takes */
    Map definers;
} Sources;

/* Reads all files below ROOTS, which must not overlap. Symlinks to other places are followed. */
Sources *sources_read(const Context *context, const Strings *roots);
/* Returns the source at PATH. A file that the index lacks, such as a generated one, is added. */
Source *sources_obtain(Sources *sources, const char *path);

/* Returns the sources whose text has an external definition of NAME. */
SourceList sources_with_definition(const Sources *sources, const char *name);
/* Returns the first outline entry with that NAME and KIND, or NULL. */
const OutlineEntry *source_entry(const Source *source, Atom name, EntryKind kind);
/* Returns SOURCE and every file that includes it, directly or indirectly. */
SourceList sources_including(const Sources *sources, Source *source);

typedef struct {
    const Source *source; /* NULL if there is none */
    unsigned line;
} UseSite;

/*
 * Returns the use of NAME that best explains why USER's object refers to it: a use in USER itself,
 * or else one in a header that USER includes.
 */
UseSite use_site_for(const Sources *sources, const Source *user, const char *name);
/* Whether any source uses WORD in its code or its macros. */
bool sources_use(const Sources *sources, const char *word);
