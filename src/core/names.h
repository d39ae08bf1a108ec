/* Names. */
#pragma once

#include "base/str.h"
#include "core/portable.h"

/* The text is borrowed, and need not end in NUL. */
typedef struct {
    const char *text;
    uint32_t length;
    uint32_t tag; /* of an offer: who owns it. Of a need: the scope to look in */
} Name;

typedef VEC(Name) Names;

/* Scope s sees the owners from owners[starts[s]] up to owners[starts[s + 1]], in rising order. */
typedef struct {
    VEC(uint32_t) starts;
    VEC(uint32_t) owners;
} Scopes;

static inline Name name_of(const char *text, uint32_t tag)
{
    return (Name){text, (uint32_t)strlen(text), tag};
}

/* Adds a scope that sees these owners, given in any order, and returns its number. */
uint32_t scopes_add(Arena *arena, Scopes *scopes, const uint32_t *owners, size_t count);
