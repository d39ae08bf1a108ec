/*
 * The settings that a distribution has compiled into glibc's dynamic loader. We may not run the
 * loader, so they are read from the strings in its file. If there is no loader, they are guessed
 * from the directories that exist.
 */
#pragma once

#include "resolve/binary_cache.h"
#include "resolve/root.h"

typedef struct {
    const char *lib, *platform; /* the values of $LIB and $PLATFORM */
    Strings default_dirs;       /* installed paths; a set-id program trusts only these */
    const char *cache;          /* the installed path of ld.so.cache */
    Strings hwcaps;             /* the subdirectories of glibc-hwcaps, best first */
    Strings legacy_subdirs;     /* such as tls; glibc up to 2.36 tries them after hwcaps */
} Glibc;

/* Describes the loader INTERPRETER, a program's PT_INTERP. NULL means MACHINE's usual loader. */
Glibc glibc_describe(BinaryCache *cache, Root *root, Machine machine, const char *interpreter);

/* Returns the directories that ldconfig lists on a fresh Debian (multiarch) or Red Hat system. */
Strings glibc_usual_dirs(Arena *arena, Machine machine, bool has_multiarch);
