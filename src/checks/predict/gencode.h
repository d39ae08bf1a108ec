/* nvcc compiles a unit once for each -gencode, and all of them give the same host symbols. */
#pragma once

#include "base/str.h"

size_t gencode_count(const Strings *words);
/*
 * The shell WORDS of an nvcc command, for the first of its architectures alone. Machine code is
 * left out too, unless a device link needs it.
 */
Strings gencode_keep_first(Arena *arena, const Strings *words, bool keeps_machine_code);

/* Thrust and CUB put the list of architectures into their namespace. */
bool gencode_shapes_name(const char *symbol);
