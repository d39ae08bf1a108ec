/* Fixes that change a compiler flag wherever a build file of any language has it. */
#pragma once

#include "project/build_file.h"

/*
 * Whether FIX replaces a GPU architecture, raises the C++ standard, or adds CCCL's include
 * directory.
 */
bool fix_edits_flags(const Fix *fix);
/* If STATEMENT has the flag that such a FIX changes, adds the edits to FIX and sets its text. */
void edit_flags(Fix *fix, const BuildFile *file, Extent statement);

/*
 * Called after edit_flags() has seen every statement. Returns false if FIX must still be placed in
 * the ordinary way: it edits no flags, or it adds a flag and no -I option was found to put it
 * beside.
 */
bool fix_ends_with_flag_edits(const Fix *fix);
/* Like edit_flags(), for a FIX_REPLACE_INPUT of any other word, such as a library. */
void edit_word(Fix *fix, const BuildFile *file, Extent statement);
