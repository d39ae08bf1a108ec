/* GNU make as the tool that knows a plan, whoever wrote its makefiles. */
#pragma once

#include "project/build.h"

/* Mirrors the tree, and sets the plan of BUILD from `make -n`. OPTIONS are further ones for make.
 */
bool make_dry_run(PlannedBuild *build, const Strings *options, Error *error);

/* The command that really makes GOALS in DIR. */
Process make_command(const PlannedBuild *build, const Strings *options, const char *dir,
                     const Strings *goals);
