/*
 * A passage is a stretch of a header between two #include or #pragma lines. What it comes to
 * depends only on the macros that it looks up, and those are mostly the same from unit to unit. So
 * its result is kept with those macros, for every unit and thread, and is used again where they
 * match.
 */
#pragma once

#include "source/preprocessor/macro.h"

#include <stdatomic.h>

enum { CHUNK_LIMIT_MIB = 72 }; /* for all that are kept */

/* A macro as a passage has found it, or left it. */
typedef struct {
    const Macro *macro;
    Atom name;
    bool has_directive; /* these two are as in MacroInfo */
    uint8_t conditions;
} MacroState;

/* A conditional that is being read, where some macros are unknown. */
typedef struct {
    uint8_t outer_conditions, own_conditions; /* TOKEN_CONDITIONS */
    bool is_decided;                          /* no later branch is read */
    bool is_unbalanced;                       /* the branch that is read leaves a bracket open */
} OpenConditional;

/* Where the preprocessor stands in a file. */
typedef struct {
    uint32_t part;
    uint8_t conditions;
    VEC(OpenConditional) conditionals;
} FilePosition;

typedef struct HeaderChunk {
    struct HeaderChunk *next; /* that starts at the same place */
    const void *dialect;
    bool is_system, is_in_braces;
    Atom file_name; /* that __FILE__ has given, or ATOM_NONE */
    FilePosition start, end;
    VEC(Atom) plain_names; /* that were no macros */
    VEC(MacroState) found, changed;
    Tokens tokens;
    long braces; /* that it opens, less those it closes */
    size_t work;
    _Atomic(const void *) summary; /* for the parser to fill in, once */
} HeaderChunk;

/* The memory of all passages. A zeroed one, given an arena, is empty. */
typedef struct {
    Arena *arena;
    atomic_size_t bytes;
} ChunkStore;
