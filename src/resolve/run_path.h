/* Splits run paths, and expands the tokens such as $ORIGIN in them and in DT_NEEDED. */
#pragma once

#include "binary/binary.h"

/* The values of $ORIGIN, $LIB and $PLATFORM. An entry that uses a NULL value is dropped. */
typedef struct {
    const char *origin, *lib, *platform;
} PathTokens;

/* Returns DT_RUNPATH if the binary has one, or else DT_RPATH, or else NULL. */
const char *run_path_of(const Binary *binary);

/* Splits LIST, which may be NULL. Empty entries are kept: they mean the current directory. */
Strings run_path_split(Arena *arena, const char *list, const char *separators);
/* Counts the occurrences of $NAME and ${NAME} in TEXT. */
size_t run_path_count_token(const char *text, const char *name);
/* Returns ENTRY with its tokens expanded, or NULL if one of them has no value. */
const char *run_path_expand(Arena *arena, const char *entry, const PathTokens *tokens);

/* Splits the colon-separated LIST, which may be NULL, and expands each entry. */
Strings run_path_dirs(Arena *arena, const char *list, const PathTokens *tokens);
/* Returns GNU ld's token values for a file in ORIGIN. Its $LIB depends only on the word size. */
PathTokens run_path_linker_tokens(const char *origin, Machine machine);
