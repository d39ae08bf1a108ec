/* Makes one diagnosis of the faults that have like conclusions. Private to this folder. */
#pragma once

#include "diagnose/rules/rule.h"

/* A fault, and what the rules have said of it. */
typedef struct {
    Fault fault;
    Conclusion conclusion;
    References consequences; /* symbols that are undefined only because of it */
} ConcludedFault;

typedef VEC(ConcludedFault) ConcludedFaults;

/* Adds FAULT to LIST with the conclusion of the rules, even if that is none. Returns the entry. */
ConcludedFault *conclude_fault(const RuleContext *context, ConcludedFaults *list, Fault fault);

/* The diagnoses, placed and described by the check, in the arena of the evidence's context. */
Diagnoses group_faults(const RuleContext *context, const ConcludedFaults *list);
