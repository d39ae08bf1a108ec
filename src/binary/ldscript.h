/* Linker scripts that stand in for a library, as libc.so does. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name; /* a file, or -lNAME */
    unsigned group;   /* which of the script's GROUP commands has it, from 1; 0 for INPUT */
    bool is_as_needed;
} ScriptInput;

typedef struct {
    VEC(ScriptInput) inputs;
    Strings search_dirs;
} LinkerScript;

LinkerScript ldscript_parse(Arena *arena, const char *text);

/* The words and quoted names of a script, and each of its PUNCTUATION marks, without comments. */
Strings ldscript_tokens(Arena *arena, const char *text, const char *punctuation);
