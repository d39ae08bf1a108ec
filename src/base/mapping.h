/*
 * Memory-mapped files that survive truncation. If another process truncates a mapped file, as a
 * concurrent install may, reading the lost pages raises SIGBUS. This module maps zeros over those
 * pages instead, and records the file so that the run can report it.
 */
#pragma once

#include "base/str.h"

/*
 * Maps SIZE bytes of FD copy-on-write until the arena is destroyed. PATH is only recorded for
 * mappings_truncated(). Returns NULL with errno set on failure.
 */
void *mapping_create(Arena *arena, int fd, size_t size, const char *path);

/* Returns the files whose lost pages were read as zeros. Any result based on them is invalid. */
Strings mappings_truncated(Arena *arena);
/* Skips munmap() from now on. Call it before exit, which drops thousands of mappings faster. */
void mappings_skip_unmap(void);
