/* The reader of Windows objects, for binary.c. */
#pragma once

#include "binary/model.h"

/*
 * Fills in BINARY, whose path and bytes are already set. COFF has no reliable magic number, so a
 * file in another format is not an error, and is left as BINARY_OTHER.
 */
bool coff_parse(Arena *arena, Binary *binary, Error *error);
