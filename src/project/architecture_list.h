/*
 * Edits lists of GPU architectures in build files: 52 75, "52-real;75", -gencode
 * arch=compute_52,...
 */
#pragma once

#include "project/build_file.h"

/*
 * Whether FIX is a FIX_REPLACE_INPUT of one GPU architecture by another. The functions below take
 * such a fix.
 */
bool fix_replaces_architecture(const Fix *fix);

/*
 * Returns how many of the failed command's architectures STATEMENT lists. Returns 0 if it also
 * lists one that the command does not have, since it is then meant for another configuration.
 */
size_t architectures_in_common(const Fix *fix, const BuildFile *file, Extent statement);

/* Adds to FIX the edits that carry it out within STATEMENT, and sets its text. */
void edit_architectures(Fix *fix, const BuildFile *file, Extent statement);
