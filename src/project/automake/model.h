/* model */
#pragma once

#include "base/map.h"
#include "base/str.h"

enum {
    AUTOMAKE_DEEPEST_NESTING = 32,     /* of includes, of conditionals and of variables */
    AUTOMAKE_EXPANSION_LIMIT_MIB = 32, /* for all the variables of one Makefile.am */
};

/* What conditionals say about CUDA, by their names. Nesting two gives the greater. */
typedef enum {
    GUARD_NONE,
    GUARD_OTHER, /* a condition that has nothing to do with CUDA */
    GUARD_CUDA,
    GUARD_NO_CUDA,
    GUARD_NEVER,
} Guard;

static inline Guard guard_within(Guard outer, Guard inner)
{
    return outer > inner ? outer : inner;
}

/*
 * The conditionals around a line. Those that do not name CUDA are tried all true, and all false:
 * what is listed in both cases, as under an `if` and under its `else`, is taken to be built.
 */
typedef struct {
    Guard guard;
    enum { CASE_ALL_TRUE = 1, CASE_ALL_FALSE = 2, CASE_BOTH = 3 } cases;
    const char *name; /* of the innermost that must be true, or NULL */
} Conditions;

static inline Conditions conditions_within(Conditions outer, Conditions inner)
{
    return (Conditions){guard_within(outer.guard, inner.guard), outer.cases & inner.cases,
                        inner.name ? inner.name : outer.name};
}

static inline Conditions conditions_either(Conditions a, Conditions b)
{
    return (Conditions){a.guard < b.guard ? a.guard : b.guard, a.cases | b.cases,
                        str_compare(a.name, b.name) == 0 ? a.name : NULL};
}

/* Where a source is listed for building. */
typedef struct {
    const char *makefile; /* the Makefile.am, or the fragment that it includes */
    const char *variable; /* the one that names the file; NULL if it is only implied */
    const char *target;   /* as Automake spells it in variable names; may be NULL */
    unsigned line;
    Guard guard; /* the weakest one that it is listed under */
} Listing;

typedef struct {
    const char *library; /* an absolute path */
    const char *makefile;
} LibraryUse;

typedef struct {
    const char *path, *why;
} Unreadable;

typedef struct {
    const char *path; /* absolute; just the base name if configure has a say in its folder */
    Conditions conditions;
} TargetInput;

typedef enum {
    TARGET_ARCHIVE, /* static, or a convenience library */
    TARGET_LIBRARY,
    TARGET_PLUGIN,
    TARGET_PROGRAM,
} TargetKind;

typedef struct {
    const char *path;    /* absolute; may hold what configure substitutes */
    const char *dir;     /* of its Makefile.am */
    const char *package; /* the folder of its configure.ac */
    TargetKind kind;
    Conditions conditions;
    bool is_optional; /* plain `make` leaves it out: it is for `make check`, or an EXTRA_ one */
    bool is_installed;
    VEC(TargetInput) sources; /* and objects */
    VEC(TargetInput) libraries;
    Strings flags;        /* the other words of its link */
    Strings include_dirs; /* absolute */
    const char
        *definitions; /* its -D options as #define lines, under #if where configure has a say */
    Strings generator_flags;  /* of flex and bison */
    bool has_own_rule;        /* so that its variables do not say what it links */
    bool has_unknown_sources; /* make's functions or configure choose some */
    bool has_computed_link;   /* a function of make says what it links */
} AutomakeTarget;

/* A folder that a SUBDIRS names. */
typedef struct {
    const char *parent;
    Conditions conditions;
} Subdir;

typedef struct {
    Arena *arena;
    const char *top;
    Map packages; /* the folders that have a configure.ac */
    Map listings; /* by absolute path without the extension, since x.l, x.c and x.lo are one */
    Map listings_by_stem; /* base names, without extension, listed in a folder that configure
                             chooses */
    Map subdirs;          /* from an absolute path to its Subdir */
    Map dirs_with_unknown_subdirs; /* those in whose SUBDIRS configure has a say */
    Map fragments; /* the files that a Makefile.am includes, which may be called Makefile.am too */
    Map incomplete_dirs; /* those that include a fragment which is not written yet */
    VEC(AutomakeTarget *) targets;
    VEC(LibraryUse) library_uses;
    VEC(Unreadable) unreadable;
} Automake;
