/* Run paths, and the tokens that the linker and the loader replace in them and in DT_NEEDED. */
#pragma once

#include "binary/binary.h"

/* What $ORIGIN, $LIB and $PLATFORM stand for. NULL: nothing, which voids an entry that has it. */
typedef struct {
    const char *origin, *lib, *platform;
} PathTokens;

/* The list that counts: DT_RUNPATH cancels DT_RPATH. NULL if it has neither. */
const char *run_path_of(const Binary *binary);

/* The entries of LIST, which may be NULL. An empty one is kept: it means the current folder. */
Strings run_path_split(Arena *arena, const char *list, const char *separators);
/* How often TEXT has the token NAME, as $NAME or ${NAME}. */
size_t run_path_count_token(const char *text, const char *name);
/* ENTRY with its tokens replaced, or NULL if one of them stands for nothing. */
const char *run_path_expand(Arena *arena, const char *entry, const PathTokens *tokens);

/* The folders of a colon-separated LIST, which may be NULL: split, then expanded. */
Strings run_path_dirs(Arena *arena, const char *list, const PathTokens *tokens);
/* The tokens as GNU ld has them for a file in ORIGIN: $LIB goes by the word size alone. */
PathTokens run_path_linker_tokens(const char *origin, Machine machine);
