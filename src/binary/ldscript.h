/* Reads the simple linker scripts that take the place of a library, as libc.so does. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name; /* a file, or -lNAME */
    unsigned group;   /* the number of its GROUP command, from 1, or 0 for INPUT */
    bool is_as_needed;
} ScriptInput;

typedef struct {
    VEC(ScriptInput) inputs;
    Strings search_dirs;
} LinkerScript;

/* Reads the INPUT, GROUP, AS_NEEDED and SEARCH_DIR commands, and ignores all others. */
LinkerScript ldscript_parse(Arena *arena, const char *text);

/* Splits a script into words, quoted names and single PUNCTUATION characters. Drops comments. */
Strings ldscript_tokens(Arena *arena, const char *text, const char *punctuation);
