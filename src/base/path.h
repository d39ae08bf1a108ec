/* File names: taking them apart, putting them together, and asking what they name. */
#pragma once

#include "base/str.h"

#include <stdint.h>

const char *path_base(const char *path);
/* The last dot of the base name and what follows it, or "". */
const char *path_extension(const char *path);
/* The base name without its extension. */
char *path_stem(Arena *arena, const char *path);
char *path_dir(Arena *arena, const char *path);
/* NAME as seen from DIR: NAME itself if it is absolute. */
char *path_join(Arena *arena, const char *dir, const char *name);
/* Drops ".", "dir/.." and doubled slashes, by the text alone. */
char *path_normalize(Arena *arena, const char *path);
/* The file that NAME means in the folder DIR, joined and normalized. */
char *path_from(Arena *arena, const char *dir, const char *name);

/* PATH relative to DIR if it lies inside ("." for DIR itself), else NULL. By the text alone. */
const char *path_within(const char *path, const char *dir);
/* PATH as seen from DIR, with ".." if need be. By the text alone, from one starting point. */
char *path_relative(Arena *arena, const char *path, const char *dir);
/* Whether a folder on the way to PATH matches one of the space-separated shell PATTERNS. */
bool path_has_folder(const char *path, const char *patterns);
/* Absolute and free of symlinks, or NULL with errno set. */
char *path_real(Arena *arena, const char *path);

bool path_is_file(const char *path);
bool path_is_dir(const char *path);
/* When it was last written, in nanoseconds since 1970; -1 if there is no such file. */
int64_t path_modified(const char *path);
/* Where the shell would find the program NAME, or NULL. */
const char *path_find_program(Arena *arena, const char *name);
/* The same for a shell with this SEARCH_PATH, in the folder FROM. Either may be NULL. */
const char *path_find_program_in(Arena *arena, const char *name, const char *search_path,
                                 const char *from);
