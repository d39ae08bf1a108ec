/* The text of a whole tree, outlined, and indexed by name. */
#pragma once

#include "base/context.h"
#include "source/outline.h"

typedef struct Source Source;
typedef VEC(Source *) SourceList;

/* An #include, and a file that it may mean. */
typedef struct {
    const Include *include;
    Source *header;
    bool is_certain;
} Inclusion;

struct Source {
    const char *path;    /* absolute */
    const char *text;    /* empty if it could not be read */
    const char *failure; /* why not */
    size_t number;       /* its place in Sources.all */
    Outline outline;     /* with what its macro statements expand to */
    VEC(Inclusion) inclusions;
    SourceList includers;        /* those that include it directly, as far as their paths tell */
    SourceList readers;          /* what sources_including() gave, once it was asked */
    unsigned view;               /* the last View that saw it, */
    Truth visibility;            /* how surely, */
    bool is_in_extern_c;         /* and whether from inside such a block */
    const char *c_linkage_start; /* where a macro first says extern "C", once that was asked */
    bool is_header; /* by its name, it has declarations, and no code of its includer's */
    bool is_compilable;
    bool is_shared; /* other files may include it, so its entities are among the includable */
    bool has_definition, has_computed_include;
    bool has_lost_include; /* one in quotes that the tree lacks; make may write it */
    bool has_unsure_paste; /* its macro statements make names from pieces that we do not know */
    bool is_cuda_only;     /* it is built only with CUDA */
};

/* One entry in the chain of all that a name stands for. */
typedef struct Meaning {
    const Entity *entity;
    Source *source;
    const struct Meaning *next;
} Meaning;

typedef struct {
    Source *source;
    Use use;
} UseSite;

typedef VEC(UseSite) UseSites;

typedef enum {
    FORM_UNKNOWN, /* nothing in view declares it, or overloads differ */
    FORM_PLAIN,   /* the symbol is the name itself */
    FORM_MANGLED, /* it is mangled, in a way that the text does not tell */
    FORM_DEVICE,  /* a __device__ function or variable: another unit's takes a device link */
} SymbolForm;

struct Identifier {
    const char *name;
    const Meaning *meanings;
    /* Those that another file can see by #include. Many files have a static `init`; none is here.
     */
    const Meaning *includable;
    const struct UseLink *uses; /* users.c's index */
    bool is_defined, is_declared, is_macro;
    Truth passes_arguments; /* of a macro; TRUTH_NO until it is asked */
    enum { PASTES_UNKNOWN, PASTES_NO, PASTES_YES } pastes;
    /* For the View of this number: what the unit itself makes of the name. */
    unsigned view;
    const Meaning *own;
    unsigned need;  /* 1 + its index among the unit's needs; or 0 */
    Truth followed; /* how surely its uses have been reached */
    bool has_form, is_tried_as_member;
    SymbolForm form;
};

typedef struct {
    Arena *arena;
    SourceList all;    /* C, C++ and CUDA files, their headers, and folders that cannot be read */
    Strings makefiles; /* Makefile.am files */
    Strings others;    /* every other file that is no build product */
    Strings dangling;  /* symlinks to nothing, which may have been folders */
    Map by_path, by_base, by_dir;
    Map outside_headers; /* the base names of the included files that the tree lacks */
    Map identifiers;
    Map macro_words, statement_words; /* what macros.c has worked out so far */
    Strings c_linkage_macros;         /* and linkage.c */
    size_t indexed_sources;           /* by users.c */
    unsigned view_count;
} Sources;

/* Reads everything below ROOTS, which must not overlap. It follows symlinks, each folder once. */
Sources *sources_read(const Context *context, const Strings *roots);
/* The source at PATH, read now if it is new, as a generated one is. */
Source *sources_obtain(Sources *sources, const char *path);

Identifier *sources_identifier(Sources *sources, const char *name);
/* The chain of NAME's meanings, or NULL. */
const Meaning *sources_meanings(const Sources *sources, const char *name);

#define meaning_each(meaning, sources, name)                                                       \
    for (const Meaning *(meaning) = sources_meanings((sources), (name)); (meaning);                \
         (meaning) = (meaning)->next)

/* The first meaning of this kind, or NULL. */
const Meaning *sources_find(const Sources *sources, const char *name, EntityKind kind);
/* SOURCE and all that include it, however indirectly. */
SourceList sources_including(const Sources *sources, Source *source);
/* Whether USER is HEADER, or includes it. */
bool source_sees(const Sources *sources, const Source *user, Source *header);

bool is_c_family(const char *path);
/* Whether a string gives NAME to a definition: "NAME@VERSION", or asm("NAME"). */
bool source_names_in_assembly(const Source *source, const char *name);
/* Whether PATH is a kind of file that is compiled, and not just included. */
bool is_compilable(const char *path);
