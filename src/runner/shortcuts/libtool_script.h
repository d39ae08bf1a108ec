/* A call of a project's GNU Libtool script, and the settings that configure has written into it. */
#pragma once

#include "symbols/exec_context.h"
#include "symbols/memo.h"

/* Those of one tag. Lists are split into words. */
typedef struct {
    const char *version;
    bool builds_shared, builds_static;
    bool is_always_pic; /* its static objects too */
    Strings pic_flags;
    const char *archiver;   /* NULL if archives are made in a way that we do not know */
    Strings search_dirs;    /* for -l */
    Strings implied_inputs; /* what the compiler adds to each link, which a .la file leaves out */
} LibtoolSettings;

typedef struct {
    const LibtoolSettings *settings;
    const char *mode;
    Strings command; /* from the compiler on */
} LibtoolCall;

/*
 * ARGV is a shell, the script and its arguments. False for a script, a setting or an option that
 * we do not know. Any thread may call it.
 */
bool libtool_call_read(Memo *scripts, const CommandSetting *exec, const Strings *argv,
                       LibtoolCall *call);

/* The text of a .lo or .la file that Libtool would accept; else NULL. */
const char *libtool_file_read(Arena *arena, const char *path);
/* Writes one: KIND is "object" or "library", and BODY its settings. */
bool libtool_file_write(Arena *arena, const LibtoolSettings *settings, const char *path,
                        const char *kind, const char *body);

/* Libtool's own quoting is relied on for nothing: a word with such a character is left to it. */
bool libtool_is_plain_word(const char *word);
