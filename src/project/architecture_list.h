/* GPU architectures as build files list them: 52 75, "52-real;75", -gencode arch=compute_52,... */
#pragma once

#include "project/build_file.h"

/* Whether FIX is a FIX_REPLACE_INPUT of one GPU architecture by another. */
bool fix_replaces_architecture(const Fix *fix);

/*
 * Adds the edits that carry out such a FIX within STATEMENT, and words it. An architecture is just
 * taken out if the statement has a newer one as well.
 */
void edit_architectures(Fix *fix, const BuildFile *file, Extent statement);
