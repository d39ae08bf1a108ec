/* Reads a Libtool command, and the settings that configure wrote into the libtool script. */
#pragma once

#include "symbols/exec_context.h"
#include "symbols/memo.h"

/* The settings for one tag, such as CC or CXX. */
typedef struct {
    const char *version;
    bool builds_shared, builds_static;
    bool is_always_pic; /* static objects are compiled as PIC too */
    Strings pic_flags;
    const char *archiver;   /* NULL if the script makes archives in an unusual way */
    Strings search_dirs;    /* for -l */
    Strings implied_inputs; /* libraries that the compiler adds itself, omitted from .la files */
} LibtoolSettings;

typedef struct {
    const LibtoolSettings *settings;
    const char *mode;
    Strings command; /* the compiler and its arguments */
} LibtoolCall;

/*
 * Parses ARGV, which is a shell, the libtool script and its arguments. Returns false for an
 * unsupported script, setting or option. SCRIPTS caches the settings. Thread-safe.
 */
bool libtool_call_read(Memo *scripts, const ExecContext *exec, const Strings *argv,
                       LibtoolCall *call);

/* Returns the text of a .lo or .la file, or NULL if Libtool would not accept the file. */
const char *libtool_file_read(Arena *arena, const char *path);
/* Writes a .lo or .la file. KIND is "object" or "library", and BODY holds its settings. */
bool libtool_file_write(Arena *arena, const LibtoolSettings *settings, const char *path,
                        const char *kind, const char *body);

/* Returns true if WORD needs no shell quoting. We do not imitate the way Libtool quotes words. */
bool libtool_is_plain_word(const char *word);
