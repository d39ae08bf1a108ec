/* GPU architectures as build files list them: 52 75, "52-real;75", -gencode arch=compute_52,... */
#pragma once

#include "project/build_file.h"

/* Whether FIX is a FIX_REPLACE_INPUT of one GPU architecture by another. */
bool fix_replaces_architecture(const Fix *fix);

/*
 * How many of the architectures of such a FIX's command STATEMENT lists. 0 if it lists any other,
 * since it is then meant for another configuration.
 */
size_t architectures_in_common(const Fix *fix, const BuildFile *file, Extent statement);

/* Adds the edits that carry out such a FIX within STATEMENT, and words it. */
void edit_architectures(Fix *fix, const BuildFile *file, Extent statement);
