/*
 * Files mapped into memory. One that is cut short meanwhile, as by an install that runs beside us,
 * would end the program with SIGBUS. Here the lost part reads as zeros, and the file is remembered.
 */
#pragma once

#include "base/str.h"

/* Maps SIZE bytes of FD, privately, for as long as the arena lives. NULL with errno set. */
void *mapping_create(Arena *arena, int fd, size_t size, const char *path);

/* The files that have lost bytes which were then read. No conclusion from them holds. */
Strings mappings_truncated(Arena *arena);
/* The kernel drops thousands of mappings faster when the process ends than one by one. */
void mappings_skip_unmap(void);
