/*
 * What a list of tokens seems to define and declare, from its brackets alone and without knowing
 * which words are types. It serves where the parser cannot: for C++ and CUDA, and for finding a
 * name in a file whose options are not known.
 */
#pragma once

#include "source/token.h"

typedef enum {
    ENTRY_DEFINITION, /* one that other files can link to */
    ENTRY_LOCAL,      /* static, inline, a type or an enumerator */
    ENTRY_DECLARATION,
    ENTRY_MACRO,
} EntryKind;

typedef struct {
    Token name;
    Atom scope; /* the innermost class or namespace around it, or ATOM_NONE */
    EntryKind kind : 2;
    bool is_function : 1, is_inline : 1, is_type : 1, is_extern_c : 1, is_template : 1;
    bool is_member : 1; /* written inside its class */
} OutlineEntry;

/* Where an entry stands in the tokens. */
typedef struct {
    const Token *name;
    TokenRange body; /* of a function, a type or an initializer; empty if it has none */
    Atom type;       /* the word before its name, or ATOM_NONE */
} EntryPlace;

typedef struct {
    VEC(OutlineEntry) entries;
    VEC(EntryPlace) places; /* one for each */
    UnreadWords unread;     /* the arguments of what seem to be macros outside of functions */
} Outline;

/* A TOKEN_END must follow the TOKENS. */
Outline outline_read(Arena *arena, TokenRange tokens);
