/*
 * An outline lists what a sequence of tokens appears to define and declare. It is used where the C
 * parser cannot be: for C++ and CUDA, and to find a name in a file whose options are not known.
 */
#pragma once

#include "source/token.h"

typedef enum {
    ENTRY_DEFINITION, /* a definition with external linkage */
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

/* Where an entry is among the tokens. */
typedef struct {
    const Token *name;
    TokenRange body; /* of a function or a type, or the initializer; may be empty */
    Atom type;       /* the identifier before the name, or ATOM_NONE */
} EntryPlace;

typedef struct {
    VEC(OutlineEntry) entries;
    VEC(EntryPlace) places; /* parallel to the entries */
    UnreadWords unread;     /* the arguments of apparent macro calls outside functions */
} Outline;

/* A TOKEN_END must follow the TOKENS. */
Outline outline_read(Arena *arena, TokenRange tokens);
