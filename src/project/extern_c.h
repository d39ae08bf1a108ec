/*
 * Places the fix that gives a function C linkage. It edits a source file, so it is the same for all
 * build systems.
 */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

/*
 * Adds the edits for a FIX_DECLARE_EXTERN_C, whose target is a source or header in which the
 * function is declared.
 */
void declare_extern_c(Project *project, Fix *fix);
