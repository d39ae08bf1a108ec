/* What a tree's Makefile.am files say about each source, with every conditional taken as open. */
#pragma once

#include "base/map.h"
#include "source/condition.h"

enum {
    AUTOMAKE_DEEPEST_NESTING = 32,     /* of includes, of conditionals and of variables */
    AUTOMAKE_EXPANSION_LIMIT_MIB = 32, /* for all the variables of one Makefile.am */
};

/* Where a source is listed for building. */
typedef struct {
    const char *makefile; /* the Makefile.am, or the fragment that it includes */
    const char *variable; /* the one that names the file; NULL if it is only implied */
    const char *target;   /* as Automake spells it in variable names; may be NULL */
    Guard guard;          /* the weakest one that it is listed under */
} Listing;

typedef struct {
    const char *library; /* an absolute path */
    const char *makefile;
} LibraryUse;

typedef struct {
    const char *path, *why;
} Unreadable;

typedef struct {
    Arena *arena;
    const char *top;
    Map packages; /* the folders that have a configure.ac */
    Map listings; /* by absolute path without the extension, since x.l, x.c and x.lo are one */
    Map loose;    /* base names, without extension, listed in a folder that configure chooses */
    Strings cuda_dirs; /* SUBDIRS entries under a CUDA conditional */
    VEC(LibraryUse) library_uses;
    VEC(Unreadable) unreadable;
} Automake;

Automake *automake_read(Arena *arena, const char *top, const Strings *makefiles);
/* Adds one Makefile.am whose text is at hand. */
void automake_add(Automake *automake, const char *path, const char *text);

/* TARGET as it is spelled in the names of variables: libmpi_la for libmpi.la. */
const char *automake_name(Arena *arena, const char *target);

/* How the source at PATH is built, or NULL if no Makefile.am builds it. */
const Listing *automake_listing(const Automake *automake, const char *path);
