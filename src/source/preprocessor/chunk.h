/*
 * A chunk is the stretch of a header between two #include, #pragma or #line directives. Its output
 * depends only on the macros that it looks up, and those are mostly the same from unit to unit. So
 * the output is stored together with those macros, and any unit or thread in which they match
 * replays it. This header has the stored form, and chunk_cache.c has the logic.
 */
#pragma once

#include "source/preprocessor/macro.h"

#include <stdatomic.h>

enum { CHUNK_LIMIT_MIB = 72 }; /* for all stored chunks together */

/* The state of a macro before or after a chunk. */
typedef struct {
    const Macro *macro;
    Atom name;
    bool has_directive; /* this and the next field are as in MacroInfo */
    uint8_t conditions;
} MacroState;

/* A conditional that has not reached its #endif, in unconfigured mode. */
typedef struct {
    uint8_t outer_conditions, own_conditions; /* TOKEN_CONDITIONS */
    bool is_decided;                          /* no later branch is read */
    bool is_unbalanced;                       /* the current branch leaves a bracket open */
} OpenConditional;

/* A position in a file, with the conditionals that are open there. */
typedef struct {
    uint32_t part;
    uint8_t conditions;
    VEC(OpenConditional) conditionals;
} FilePosition;

typedef struct HeaderChunk {
    struct HeaderChunk *next; /* another recording that starts at the same part */
    const void *dialect;
    bool is_system, is_in_braces;
    Atom file_name; /* the value of __FILE__ if the chunk used it, or ATOM_NONE */
    FilePosition start, end;
    VEC(Atom) plain_names; /* the identifiers that must not be macros */
    /* The macros that the chunk looked up, as it found them, and those that it changed. */
    VEC(MacroState) found, changed;
    Tokens tokens;
    long braces; /* the braces that it opens, minus those that it closes */
    size_t work;
    _Atomic(const void *) summary; /* set by parser/summaries.c */
} HeaderChunk;

/* The memory for all chunks. To initialize it, zero it and set the arena. */
typedef struct {
    Arena *arena;
    atomic_size_t bytes;
} ChunkStore;
