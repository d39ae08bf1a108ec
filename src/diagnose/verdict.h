/* The former names of diagnose_messages() and unresolved_symbols_in(). */
#pragma once

#include "diagnose/diagnose.h"

#define verdicts_undefs unresolved_symbols_in

static inline Findings verdicts(const Evidence *evidence, const Diagnostics *diagnostics)
{
    const Diagnoses diagnoses = diagnose_messages(evidence, diagnostics);
    Findings findings = {0};
    vec_each (diagnosis, &diagnoses)
        vec_push(evidence->context->arena, &findings, diagnosis->finding);
    return findings;
}
