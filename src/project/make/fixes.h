/* target_of() and place_fix() for hand-written makefiles. See build_system.h. */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

FixTarget make_target_of(Project *project, const char *source);
void make_place_fix(Project *project, const char *user, const char *output, Fix *fix);
