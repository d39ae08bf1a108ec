/* Finds every definition that an unresolved symbol could have meant. */
#pragma once

#include "diagnose/rules/rule.h"

/* Returns a fault for each of UNDEFS, with the definitions of similar names. */
Faults faults_of_symbols(Arena *arena, const Evidence *evidence, const UnresolvedSymbols *undefs);
