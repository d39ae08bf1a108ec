/*
 * What a distribution has built into its loader. It is read from the loader's own file, since that
 * may not be run; where there is none, it is guessed from the folders.
 */
#pragma once

#include "resolve/binary_cache.h"
#include "resolve/root.h"

typedef struct {
    const char *lib, *platform; /* what $LIB and $PLATFORM stand for */
    Strings default_dirs;       /* installed paths; a set-id program trusts them */
    const char *cache;          /* the installed path of ld.so.cache */
    Strings hwcaps;             /* the folders of glibc-hwcaps that it tries, best first */
    Strings legacy_subdirs;     /* tried next, up to glibc 2.36: tls and the like */
} Glibc;

/* INTERPRETER is a program's PT_INTERP; NULL means the usual one for MACHINE. */
Glibc glibc_describe(BinaryCache *cache, Root *root, Machine machine, const char *interpreter);

/* The folders that ldconfig lists on a new system: one with multiarch as Debian, or as Red Hat. */
Strings glibc_usual_dirs(Arena *arena, Machine machine, bool has_multiarch);
