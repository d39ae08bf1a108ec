/*
 * Splits, joins and tests file paths. "Lexically" means without looking at the file system, and so
 * without resolving symlinks.
 */
#pragma once

#include "base/str.h"

#include <stdint.h>

/* Returns what follows the last slash. */
const char *path_base(const char *path);
/* Returns the extension of the base name, with its dot, or "". */
const char *path_extension(const char *path);
/* Returns the base name without its extension. */
char *path_stem(Arena *arena, const char *path);
/* Returns what precedes the last slash: "." if there is no slash, and "/" for "/name". */
char *path_dir(Arena *arena, const char *path);
/* Returns DIR/NAME, or a copy of NAME if NAME is absolute or DIR is empty. */
char *path_join(Arena *arena, const char *dir, const char *name);
/* Lexically removes ".", "dir/..", and doubled or trailing slashes. An empty result is ".". */
char *path_normalize(Arena *arena, const char *path);
/* Returns the result of path_join(), normalized. */
char *path_from(Arena *arena, const char *dir, const char *name);

/* Returns the rest of PATH if it is lexically inside DIR ("." for DIR itself), or else NULL. */
const char *path_within(const char *path, const char *dir);
/*
 * Returns PATH relative to DIR, lexically, with ".." where needed. Both must be absolute, or be
 * relative to the same directory.
 */
char *path_relative(Arena *arena, const char *path, const char *dir);
/* Returns whether a directory component of PATH matches one of the space-separated PATTERNS. */
bool path_has_folder(const char *path, const char *patterns);
/* Returns the absolute path without symlinks, as realpath() does, or NULL with errno set. */
char *path_real(Arena *arena, const char *path);

/* These follow symlinks. A file here is a regular file. */
bool path_is_file(const char *path);
bool path_is_dir(const char *path);
/* Returns the modification time in nanoseconds since 1970, or -1 if there is no such file. */
int64_t path_modified(const char *path);
/* Returns the path of the program that a shell would run for NAME, or NULL if there is none. */
const char *path_find_program(Arena *arena, const char *name);
/*
 * Like path_find_program(), for a shell whose PATH is SEARCH_PATH (NULL for "/usr/bin:/bin") and
 * whose working directory is FROM (NULL for ours).
 */
const char *path_find_program_in(Arena *arena, const char *name, const char *search_path,
                                 const char *from);

/* For an archive member, "libx.a(y.o)", these return "y.o" and "libx.a". Otherwise they return
 * PATH. */
const char *path_member(Arena *arena, const char *path);
const char *path_without_member(Arena *arena, const char *path);
