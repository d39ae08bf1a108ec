/* The failures that a message alone shows: from diagnostics to findings, one for each cause. */
#pragma once

#include "diagnose/diagnose.h"
#include "diagnose/diagnostic.h"

typedef VEC(Finding) Findings;

/*
 * Complete findings, not yet in a report, for all but the undefined symbols of the host linker and
 * the loader. Only the context and the certainty of EVIDENCE are used. A library that was not found
 * is looked for in the CUDA toolkit and the system folders; nothing is run. CERTAINTY_PROVED says
 * that the tool ran on this machine.
 */
Findings verdicts(const Evidence *evidence, const Diagnostics *diagnostics);

/* The diagnostics of undefined symbols that no verdict accounts for. */
Diagnostics verdicts_left_open(Arena *arena, const Diagnostics *diagnostics);
UnresolvedSymbol undef_of_diagnostic(Arena *arena, const Diagnostic *diagnostic);
/* Both in one: ready for diagnose(). */
UnresolvedSymbols verdicts_undefs(Arena *arena, const Diagnostics *diagnostics);
