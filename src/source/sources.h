/* The text of a whole tree, outlined, and indexed by name. */
#pragma once

#include "base/context.h"
#include "source/outline.h"

typedef struct Source Source;
typedef VEC(Source *) SourceList;

struct Source {
    const char *path;    /* absolute */
    const char *text;    /* empty if it could not be read */
    const char *failure; /* why not */
    size_t number;       /* its place in Sources.all */
    Outline outline;
    SourceList includers; /* those that include it directly, as far as their paths tell */
    SourceList readers;   /* what sources_including() gave, once it was asked */
    bool has_all_uses;
    bool is_cuda_only; /* it is built only with CUDA */
};

/* One entry in the chain of all that a name stands for. */
typedef struct Meaning {
    const Entity *entity;
    Source *source;
    const struct Meaning *next;
} Meaning;

typedef struct {
    Arena *arena;
    SourceList all;    /* C, C++ and CUDA files, and their headers */
    Strings makefiles; /* Makefile.am files */
    Strings others;    /* every other file that is no build product */
    Map by_path, meanings;
    Map macro_words, seed_words; /* what macros.c has worked out so far */
} Sources;

#define meaning_each(meaning, sources, name)                                                       \
    for (const Meaning *(meaning) = map_get(&(sources)->meanings, (name)); (meaning);              \
         (meaning) = (meaning)->next)

/* Reads everything below ROOTS, which must not overlap. */
Sources *sources_read(const Context *context, const Strings *roots);
/* The source at PATH, read now if it is new, as a generated one is. */
Source *sources_obtain(Sources *sources, const char *path);

/* The first meaning of this kind, or NULL. */
const Meaning *sources_find(const Sources *sources, const char *name, EntityKind kind);
/* SOURCE and all that include it, however indirectly. */
SourceList sources_including(const Sources *sources, Source *source);
/* Whether USER is HEADER, or includes it. */
bool source_sees(const Sources *sources, const Source *user, Source *header);
/* Makes the outline list every use, and not only those that have to do with CUDA. */
void source_keep_all_uses(const Sources *sources, Source *source);

bool is_c_family(const char *path);
/* Whether PATH is a kind of file that is compiled, and not just included. */
bool is_compilable(const char *path);
