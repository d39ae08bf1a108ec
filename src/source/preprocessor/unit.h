/* The input and the result of preprocessing one translation unit. */
#pragma once

#include "source/preprocessor/header_cache.h"

/* The limits for one unit. */
enum {
    INCLUDE_DEPTH_LIMIT = 150,
    INCLUDE_COUNT_LIMIT = UINT16_MAX,
    NESTING_LIMIT = 200,       /* of macro calls, expressions, types and blocks */
    TOKEN_LIMIT = 1 << 22,     /* the total read from files and made by macros */
    CXX_TOKEN_LIMIT = 1 << 25, /* for configured C++, because CCCL's macros need it */
};

typedef enum { ASSUMED_UNKNOWN, ASSUMED_UNDEFINED, ASSUMED_DEFINED, ASSUMED_ONE } Assumption;

typedef struct {
    const char *path; /* absolute, or NULL if no header was found */
    bool is_certain, is_system;
} HeaderGuess;

/*
 * The callbacks for unconfigured mode, which reads a unit whose macros and -I options are not
 * known. Every branch that may be taken is read, a missing header is skipped, and each token has
 * TOKEN_CONDITIONS flags that say how certain it is.
 */
typedef struct {
    /*
     * Returns what an #if should assume about a macro that no file has defined. A Preprocessor
     * calls this once for each name.
     */
    Assumption (*assume)(void *data, const char *name);
    /*
     * Locates a header that is not on the unit's search path. With IS_MACRO, NAME is an unknown
     * macro that stands for the header's name.
     */
    HeaderGuess (*find_header)(void *data, const IncludedFile *includer, const char *name,
                               bool is_angled, bool is_macro);
    void *data;
} UnconfiguredHooks;

/* One compile. The paths are spelled as on its command line. */
typedef struct {
    const Dialect *dialect;
    HeaderCache *headers;
    const char *dir; /* absolute */
    const char *source;
    Strings quote_dirs, dirs, system_dirs;
    const char *definitions; /* a #define for each -D, and an #undef for each -U */
    Strings forced_includes;
    Strings prefix_maps;                   /* each "OLD=NEW", for __FILE__ */
    const UnconfiguredHooks *unconfigured; /* selects unconfigured mode, unless it is NULL */
} UnitInput;

typedef struct {
    HeaderChunk *chunk;
    size_t first; /* the index of the chunk's first token in the result */
} ChunkUse;

typedef struct Preprocessed {
    Tokens tokens;           /* a TOKEN_END comes after the last */
    VEC(IncludedFile) files; /* the first is the source */
    const char *failure;     /* why the compiler's tokens may differ, or NULL */
    Token failure_at;
    size_t work;       /* the number of tokens counted toward TOKEN_LIMIT */
    bool mentions_pic; /* some file mentions PIC, so -fPIC may change the tokens */
    /*
     * The rest is for unconfigured mode, in which the only failures are an exceeded limit, an
     * unreadable source and an unterminated macro call.
     */
    UnreadWords unread; /* omits the words of chunks that were replayed */
    VEC(ChunkUse) chunks;
    Arena *shared_arena;                                    /* lives as long as the chunks do */
    Strings missing_quoted_headers, missing_angled_headers; /* not found: "name", and <name> */
} Preprocessed;

/* One thread's preprocessor, which is reused from one unit to the next. */
typedef struct Preprocessor Preprocessor;
