/* Finds every definition that could be the one meant by an unresolved symbol. */
#pragma once

#include "diagnose/rules/rule.h"

/* One fault for each of UNDEFS, with its definitions. */
Faults faults_of_symbols(Arena *arena, const Evidence *evidence, const UnresolvedSymbols *undefs);
