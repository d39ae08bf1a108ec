/* Fixes in Meson's terms. The functions are those of a BuildSystem. */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

FixTarget meson_target_of(Project *project, const char *source);
void meson_place_fix(Project *project, const char *user, const char *output, Fix *fix);
