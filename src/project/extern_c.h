/* The one fix that is an edit of a source, and safe to make: a function gets C linkage. */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

/* FIX is a FIX_DECLARE_EXTERN_C, whose target is a source or header that knows the function. */
void declare_extern_c(Project *project, Fix *fix);
