/* What nm would list for a unit's object, as far as the text tells. */
#pragma once

#include "source/linkage.h"

typedef struct {
    const char *name;
    const Identifier *identifier;
    Source *source; /* where it is written: the unit, or the header of a macro or inline function */
    const Use *use; /* that of the macro, if the name is pasted */
    Truth truth;    /* never TRUTH_NO */
    bool is_cuda;   /* a CUDA conditional or a CUDA-only source leads to it */
    /* In the tree, and in the unit's view. If not, only a system header can know the name. */
    bool is_declared;
    SymbolForm form;
} TextNeed;

typedef struct {
    const char *name;
    Source *source;
    const Entity *entity;
    Truth truth; /* never TRUTH_NO */
    SymbolForm form;
} TextOffer;

typedef struct {
    VEC(TextNeed) needs; /* each name once: all that is called, and the declared variables */
    VEC(TextOffer) offers;
    bool has_lost_include; /* the unit includes a file of its own that is not there yet */
} TextSymbols;

/* The lists live in ARENA. A name that a macro renames is listed as it is written. */
TextSymbols source_symbols(Arena *arena, Sources *sources, Source *unit,
                           const Assumptions *assumptions);
