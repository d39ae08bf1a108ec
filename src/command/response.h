/*
 * Reads and writes response files, which hold further arguments: @FILE, or nvcc's --options-file.
 */
#pragma once

#include "command/tool.h"

enum { MAX_RESPONSE_FILE_DEPTH = 16, MAX_RESPONSE_FILES = 2000, RESPONSE_FILES_LIMIT_MIB = 16 };

typedef struct {
    Strings written;             /* "@FILE", "-Wl,@FILE", or nvcc's two words */
    size_t first_word, end_word; /* the range of expanded words that replaced it */
} ResponseFile;

typedef VEC(ResponseFile) ResponseFiles;

typedef struct {
    Strings words;
    ResponseFiles files; /* those named in the command itself, and not nested ones */
    bool has_unread;     /* an unreadable file stays an ordinary word, as it does for the tools */
    bool is_past_limits;
} ExpandedWords;

/*
 * Expands the response files after ARGV[DRIVER_AT], which is a driver of kind TOOL. Relative names
 * are looked up in DIR. If DIR is NULL, no file is read.
 */
ExpandedWords response_files_read(Arena *arena, const Strings *argv, size_t driver_at, Tool tool,
                                  const char *dir);
/* Returns the text of a response file from which TOOL reads exactly these WORDS. */
const char *response_file_text(Arena *arena, Tool tool, const Strings *words);

/*
 * Splits LIST as nvcc does, at each comma that is not escaped or in double quotes. Quotes are kept.
 */
Strings nvcc_split_list(Arena *arena, const char *list);
