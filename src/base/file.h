/*
 * Reads, writes, copies and removes whole files. Error messages give only the reason, such as "is
 * not a regular file", and the caller adds the name of the file.
 */
#pragma once

#include "base/str.h"

#include <sys/types.h>

enum { TEXT_FILE_LIMIT_MIB = 256 };

typedef struct {
    unsigned char *data;
    size_t size;
} Bytes;

/* Returns whether the characters of TEXT occur anywhere in BYTES. */
bool bytes_contain(Bytes bytes, const char *text);

/* Maps a regular file until the arena is destroyed. Writes to BYTES do not reach the file. */
bool file_map(Arena *arena, const char *path, Bytes *bytes, Error *error);

/*
 * Reads the first SIZE bytes of a file into START, and zeroes what the file is too short to fill.
 * Returns the number of bytes read, or -1 with errno set.
 */
ssize_t file_read_start(const char *path, void *start, size_t size);

/*
 * Returns the contents of a regular file, without a byte-order mark and with CRLF and CR converted
 * to LF. Returns NULL if the file cannot be read, has NUL bytes, or exceeds TEXT_FILE_LIMIT_MIB.
 */
char *file_read_text(Arena *arena, const char *path, Error *error);

/* These create the file, or replace its contents. */
bool file_write_bytes(const char *path, const void *bytes, size_t size, Error *error);
bool file_write(const char *path, const char *text, Error *error);
/* Copies the file at PATH to COPY, which gets mode 0700. */
bool file_copy(Arena *arena, const char *path, const char *copy, Error *error);
/* Creates a directory and its parents, like mkdir -p. */
bool dir_make(Arena *arena, const char *path, Error *error);
/* Removes a tree, even a read-only one, without following symlinks. Returns whether it is gone. */
bool dir_remove(const char *path);
/* Returns the paths that match a shell pattern, sorted. */
Strings file_glob(Arena *arena, const char *pattern);
/* Like file_glob() for DIR/PATTERN, but wildcard characters in DIR are taken literally. */
Strings file_glob_under(Arena *arena, const char *dir, const char *pattern);
