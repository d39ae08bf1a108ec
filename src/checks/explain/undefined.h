/* The undefined symbols of a log. */
#pragma once

#include "checks/explain/contents.h"
#include "checks/explain/local_files.h"

/* Reports those of DIAGNOSTICS. BASE has what holds for the whole log. */
void explain_undefined(const LocalFiles *local, const Log *log, const Evidence *base,
                       const Diagnostics *diagnostics);
