/* Whole files in and out. Errors give the reason alone: the caller knows how to name the file. */
#pragma once

#include "base/str.h"

#include <sys/types.h>

enum { TEXT_FILE_LIMIT_MIB = 256 };

typedef struct {
    unsigned char *data;
    size_t size;
} Bytes;

/* Maps a regular file for as long as the arena lives. Writes to the bytes stay private. */
bool file_map(Arena *arena, const char *path, Bytes *bytes, Error *error);

/* Its first SIZE bytes, padded with zeros. Returns how many it has, or -1 with errno set. */
ssize_t file_read_start(const char *path, void *start, size_t size);

/* A regular file as a string, cleaned as by text_clean(); NULL if it is none, or past the limit. */
char *file_read_text(Arena *arena, const char *path, Error *error);

/* Drops, in place, a byte-order mark and the CR of each CRLF. TEXT[SIZE] must be writable. */
char *text_clean(char *text, size_t size, Error *error);

bool file_write_bytes(const char *path, const void *bytes, size_t size, Error *error);
bool file_write(const char *path, const char *text, Error *error);
/* The copy is for its owner alone, who may also run it. */
bool file_copy(Arena *arena, const char *path, const char *copy, Error *error);
/* Like mkdir -p. */
bool dir_make(Arena *arena, const char *path, Error *error);
/* Like rm -r, also for folders that are read-only. Symlinks are not followed. */
bool dir_remove(const char *path);
/* The paths that match a shell pattern, sorted. */
Strings file_glob(Arena *arena, const char *pattern);
/* The same inside DIR, whose own name is no pattern. */
Strings file_glob_under(Arena *arena, const char *dir, const char *pattern);
