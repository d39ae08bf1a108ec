/* GNU make as the tool that knows a plan, whoever wrote its makefiles. */
#pragma once

#include "project/build.h"

#define MAKEFILE_NAMES "GNUmakefile makefile Makefile"

/* The text after NAME= on the first line of MAKEFILE that starts so, unexpanded; or "". */
const char *make_variable(Arena *arena, const char *makefile, const char *name);

/* Sets the mirror of BUILD, with makefiles that are fit for a dry run. */
bool make_mirror(PlannedBuild *build, Error *error);
/* Sets the plan of BUILD from `make -n` in there. OPTIONS are further ones for make. */
bool make_dry_run(PlannedBuild *build, const Strings *options, Error *error);

/* The command that really makes GOALS in DIR. */
Process make_command(const PlannedBuild *build, const Strings *options, const char *dir,
                     const Strings *goals);
