/* Gathers like conclusions, and makes a finished diagnosis of each group. Private to this folder.
 */
#pragma once

#include "diagnose/rules/rules.h"

/* A fix, and the symbol that first called for it. */
typedef struct {
    Fix fix;
    const UnresolvedSymbol *undef;
} ProposedFix;

/* A Map holds them, by whatever makes conclusions alike. */
typedef struct {
    Diagnosis diagnosis; /* its texts are still those of the rules */
    VEC(ProposedFix) fixes;
    Map texts, names; /* its details and fixes, and its symbols */
} Group;

/*
 * Adds CONCLUSION to the group of KEY, and returns that. SETTING gives the component, file, line
 * and stage. UNDEF is NULL for a message.
 */
Group *group_join(const Premises *premises, Map *groups, const char *key,
                  const Conclusion *conclusion, const Finding *setting,
                  const UnresolvedSymbol *undef);
/* Lists a symbol in the finding, unless it is there. */
void group_add_reference(Arena *arena, Group *group, Reference reference);

/* The diagnoses, placed and described by the check, in the arena of the evidence's context. */
Diagnoses groups_finish(const Premises *premises, const Map *groups);
