/*
 * Finds ways in which a name could be defined although no unit defines it: by the linker, an
 * outside library, a code generator, another language or an unknown macro.
 */
#pragma once

#include "checks/predict/unconfigured/plan.h"

/* A unit's use of a name that may be undefined. */
typedef struct {
    const PlannedUnit *unit;
    const NameUse *use;
    const PlannedTarget *target; /* the target that contains the unit */
    const PlannedUnit
        *other_linkage; /* a unit that defines it, but in C for a C++ use or vice versa */
} UndefinedUse;

typedef VEC(UndefinedUse) UndefinedUses;

typedef struct {
    const BuildPlan *plan;
    Arena *arena;
    size_t definition_count;
    Map prefixes;          /* the Prefix for each prefix of the names that the tree defines */
    Map spelled_elsewhere; /* by fortran_key(): non-NULL if a non-source file has the name */
    Map in_headers;        /* by name: non-NULL if a header defines it, perhaps as a macro */
    Strings generator_texts;
    bool may_compile_c_as_cxx;
} OtherDefinitions;

OtherDefinitions other_definitions_create(const BuildPlan *plan);

/* Returns true if the tree itself should define the name in USE, rather than an outside library. */
bool is_own_name(const OtherDefinitions *others, const NameUse *use);

/* Scans the tree for the names in USES. Call it before other_definition_of(). */
void other_definitions_scan(OtherDefinitions *others, const UndefinedUses *uses);

/* Returns a phrase for what might define the name, such as "the linker", or NULL if nothing can. */
const char *other_definition_of(OtherDefinitions *others, const UndefinedUse *undefined);
