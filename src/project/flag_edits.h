/* Fixes that change a compiler's flag where a build file has it, in whichever language that is. */
#pragma once

#include "project/build_file.h"

/* Whether FIX replaces a GPU architecture, raises the C++ standard, or adds CCCL's folder. */
bool fix_edits_flags(const Fix *fix);
/* Adds the edits that carry out such a FIX within STATEMENT, if it has the flag, and words it. */
void edit_flags(Fix *fix, const BuildFile *file, Extent statement);

/*
 * Called after edit_flags() has seen every statement. Returns false if FIX must still be placed in
 * the ordinary way: it edits no flags, or it adds a flag and no -I option was found to put it
 * beside.
 */
bool fix_ends_with_flag_edits(const Fix *fix);
/* The same for a FIX_REPLACE_INPUT of any other word, such as a library. */
void edit_word(Fix *fix, const BuildFile *file, Extent statement);
