/*
 * Finds the causes and fixes of unresolved symbols and of tools' messages. A check describes what
 * it knows in an Evidence, and reports the findings that come back. diagnose.c explains the method.
 */
#pragma once

#include "diagnose/evidence.h"
#include "diagnose/tool_output.h"

/*
 * Diagnoses unresolved symbols. Symbols with the same target, component and reason share one
 * diagnosis, which lists each name once and points at the file of the first symbol. Each call reads
 * the symbols of all binaries once, so pass all of UNDEFS together. The result is allocated in the
 * context's arena.
 */
Diagnoses diagnose(const Evidence *evidence, const UnresolvedSymbols *undefs);

/*
 * Diagnoses all messages except those that unresolved_symbols_in() returns. Libraries that were not
 * found are searched for in the CUDA toolkit and the system directories. No program is run.
 */
Diagnoses diagnose_messages(const Evidence *evidence, const Diagnostics *diagnostics);

/*
 * Returns the symbols that the host linker or the dynamic loader reported as undefined, except
 * those that another message explains. The `origin` of each symbol is its Diagnostic.
 */
UnresolvedSymbols unresolved_symbols_in(Arena *arena, const Diagnostics *diagnostics);
