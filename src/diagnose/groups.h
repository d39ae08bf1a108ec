/* Groups the faults that have the same conclusion into diagnoses. Private to src/diagnose. */
#pragma once

#include "diagnose/rules/rule.h"

/* A fault, and the conclusion that the rules reached about it. */
typedef struct {
    Fault fault;
    Conclusion conclusion;
    References consequences; /* the symbols that are undefined only because of this fault */
} ConcludedFault;

typedef VEC(ConcludedFault) ConcludedFaults;

/* Runs the rules on FAULT and appends it to LIST, even if no rule applies. Returns the entry. */
ConcludedFault *conclude_fault(const RuleContext *context, ConcludedFaults *list, Fault fault);

/*
 * Returns the finished diagnoses, allocated in the arena of the evidence's context. Calls the
 * check's place_fix and describe callbacks.
 */
Diagnoses group_faults(const RuleContext *context, const ConcludedFaults *list);
