/* The inputs of the engine: lists of names, and the scopes that restrict an exact match. */
#pragma once

#include "base/str.h"
#include "core/portable.h"

/* A name points at its text, which is not copied and need not end in NUL. */
typedef struct {
    const char *text;
    uint32_t length;
    uint32_t tag; /* for a definition, its owner (such as a file); for a reference, its scope */
} Name;

typedef VEC(Name) Names;

/*
 * A scope is the set of owners whose definitions a reference may match. Scope s consists of the
 * sorted range of `owners` from index starts[s] up to starts[s + 1].
 */
typedef struct {
    VEC(uint32_t) starts;
    VEC(uint32_t) owners;
} Scopes;

static inline Name name_of(const char *text, uint32_t tag)
{
    return (Name){text, (uint32_t)strlen(text), tag};
}

/* Adds a scope with the COUNT OWNERS, which may be in any order, and returns its number. */
uint32_t scopes_add(Arena *arena, Scopes *scopes, const uint32_t *owners, size_t count);
