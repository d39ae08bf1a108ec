/* The input and the result of preprocessing one translation unit. */
#pragma once

#include "source/preprocessor/header_cache.h"

/* The limits for one unit. */
enum {
    INCLUDE_DEPTH_LIMIT = 150,
    INCLUDE_COUNT_LIMIT = UINT16_MAX,
    NESTING_LIMIT = 200,   /* of macro calls in arguments, and of expressions, types and blocks */
    TOKEN_LIMIT = 1 << 22, /* read from files and made by macros, in all */
    CXX_TOKEN_LIMIT = 1 << 25, /* without Unknowns, since the macros of CCCL take that much */
};

typedef enum { ASSUMED_UNKNOWN, ASSUMED_UNDEFINED, ASSUMED_DEFINED, ASSUMED_ONE } Assumption;

typedef struct {
    const char *path; /* absolute; NULL if there is none */
    bool is_certain, is_system;
} HeaderGuess;

/*
 * For a unit whose configuration is not known. Every branch that may be taken is then read, a
 * header that is not found is passed over, and the tokens have the flags of TOKEN_CONDITIONS.
 */
typedef struct {
    /* What an #if makes of a macro that no file has defined. A Preprocessor asks once for each. */
    Assumption (*assume)(void *data, const char *name);
    /* For one that the unit's own folders lack. With IS_MACRO, NAME is the macro that names it. */
    HeaderGuess (*find_header)(void *data, const IncludedFile *includer, const char *name,
                               bool is_angled, bool is_macro);
    void *data;
} Unknowns;

/* A compile, with its paths as they are written. */
typedef struct {
    const Dialect *dialect;
    HeaderCache *headers;
    const char *dir; /* absolute */
    const char *source;
    Strings quote_dirs, dirs, system_dirs;
    const char *definitions; /* a #define for each -D, and an #undef for each -U */
    Strings forced_includes;
    Strings prefix_maps;      /* each "OLD=NEW", for __FILE__ */
    const Unknowns *unknowns; /* or NULL */
} UnitInput;

typedef struct {
    HeaderChunk *chunk;
    size_t first; /* its place among the tokens */
} ChunkUse;

typedef struct Preprocessed {
    Tokens tokens;           /* a TOKEN_END comes after the last */
    VEC(IncludedFile) files; /* the first is the source */
    const char *failure;     /* why the tokens may not be the compiler's; or NULL */
    Token failure_at;
    size_t work;       /* the tokens that count toward the limit */
    bool mentions_pic; /* some file does, so that the tokens may differ with -fPIC */
    /* With Unknowns, in which case only a limit or a source that cannot be read is a failure. */
    UnreadWords unread; /* less those of passages that an earlier unit has read */
    VEC(ChunkUse) chunks;
    Arena *shared_arena;                   /* which lasts as long as those do */
    Strings lost_headers, outside_headers; /* not found, and named in quotes or in <> */
} Preprocessed;

/* Memory that one thread uses for unit after unit. */
typedef struct Preprocessor Preprocessor;
