/* Reads. */
#pragma once

#include "binary/elf.h"
#include "binary/model.h"

/*
 * Reads the file at PATH, which stays mapped while the arena lives. A file of another kind is no
 * failure, but BINARY_OTHER. Any thread may call it. ERROR gives the reason without the path.
 */
Binary *binary_read(Arena *arena, const char *path, Error *error);
/* The same for bytes in memory, which are called NAME. */
Binary *binary_parse(Arena *arena, const char *name, Bytes bytes, Error *error);
