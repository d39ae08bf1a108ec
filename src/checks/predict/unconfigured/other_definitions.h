/*
 * The ways in which a name may get defined that no unit shows: by the linker, an
 * outside library, a generator, or an unknown macro.
 */
#pragma once

#include "checks/predict/unconfigured/plan.h"

typedef struct {
    const PlannedUnit *unit;
    const NameUse *use;
    const PlannedTarget *target; /* the unit's own */
    const PlannedUnit
        *other_linkage; /* that defines it, if only its linkage keeps it from the need */
} UndefinedUse;

typedef VEC(UndefinedUse) UndefinedUses;

typedef struct {
    const BuildPlan *plan;
    Arena *arena;
    size_t definition_count;
    Map prefixes;          /* how the names that the tree defines start, each to its Prefix */
    Map spelled_elsewhere; /* the undefined names, in lower case: whether another file has each */
    Map in_headers; /* the undefined names: whether a header has a macro or definition of each */
    Strings generator_texts;
    bool may_compile_c_as_cxx;
} OtherDefinitions;

OtherDefinitions other_definitions_create(const BuildPlan *plan);

/* Whether NEED, with a OtherDefinitions for DATA, is for the tree to define, and not for another
 * library.
 */
bool is_own_name(const OtherDefinitions *others, const NameUse *use);

/* Reads what is needed to tell of all of the MISSING names. */
void other_definitions_scan(OtherDefinitions *others, const UndefinedUses *uses);

/* What may define that name after all; NULL if nothing can. */
const char *other_definition_of(OtherDefinitions *others, const UndefinedUse *undefined);
