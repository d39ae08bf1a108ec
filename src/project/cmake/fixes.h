/* CMake's target_of() and place_fix(). See build_system.h. */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

FixTarget cmake_target_of(Project *project, const char *source);
void cmake_place_fix(Project *project, const char *user, const char *output, Fix *fix);
