/* Response files, which hold more words of a command: @FILE, and nvcc's --options-file FILE. */
#pragma once

#include "command/tool.h"

enum { DEEPEST_RESPONSE_FILE = 16, MOST_RESPONSE_FILES = 2000, RESPONSE_FILES_LIMIT_MIB = 16 };

typedef struct {
    Strings written;             /* "@FILE", "-Wl,@FILE", or nvcc's two words */
    size_t first_word, end_word; /* what took their place */
} ResponseFile;

typedef VEC(ResponseFile) ResponseFiles;

typedef struct {
    Strings words;
    ResponseFiles files; /* those that the command itself names */
    bool has_unread;     /* such a file stays a word, as it does for the tools */
    bool is_past_limits;
} ExpandedWords;

/* Expands those after the driver, which is a TOOL. With no DIR to seek them in, none is read. */
ExpandedWords response_files_read(Arena *arena, const Strings *argv, size_t driver_at, Tool tool,
                                  const char *dir);
/* The text of a response file from which TOOL reads exactly these words. */
const char *response_file_text(Arena *arena, Tool tool, const Strings *words);

/* nvcc splits a value at each comma that is neither escaped nor in double quotes, which stay. */
Strings nvcc_split_list(Arena *arena, const char *list);
