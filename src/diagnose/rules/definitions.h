/* Every definition that could be the one meant by an unresolved symbol. Private to this folder. */
#pragma once

#include "diagnose/diagnose.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

typedef struct {
    Spelling name;
    const Symbol *symbol;
    const Binary *binary; /* as the evidence lists it */
    const Binary *holder; /* the same, or its member */
    bool is_in_scope;
    bool is_usable; /* neither local, nor hidden inside a shared library */
} Definition;

typedef VEC(Definition) Definitions;

/* An unresolved symbol under examination. */
typedef struct {
    const UnresolvedSymbol *undef;
    Spelling name;
    Stage fails_at;
    const KnownLibrary *library; /* whose API it belongs to by its look, or NULL */
    const ApiHistory *history;   /* or NULL */
    /*
     * Those in scope first. They have the same identifier, but for letter case, trailing
     * underscores and an entry point's version. Libraries at hand give only exact matches.
     */
    const Definitions *alike;
} Need;

typedef VEC(Need) Needs;

Needs needs_gather(Arena *arena, const Evidence *evidence, const UnresolvedSymbols *undefs);
