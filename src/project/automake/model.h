/*
 * The model of a tree's Makefile.am files, before configure has decided any of their conditionals.
 */
#pragma once

#include "base/map.h"
#include "base/str.h"

enum {
    AUTOMAKE_DEEPEST_NESTING = 32,     /* of includes, of conditionals and of variables */
    AUTOMAKE_EXPANSION_LIMIT_MIB = 32, /* for all the variables of one Makefile.am */
};

/*
 * How the conditionals around a line depend on CUDA, judged by their names. When two are nested,
 * the greater value applies.
 */
typedef enum {
    GUARD_NONE,
    GUARD_OTHER, /* a condition that is unrelated to CUDA */
    GUARD_CUDA,
    GUARD_NO_CUDA,
    GUARD_NEVER,
} Guard;

static inline Guard guard_within(Guard outer, Guard inner)
{
    return outer > inner ? outer : inner;
}

/*
 * The conditionals around a line. Those that are unrelated to CUDA are evaluated in two cases: all
 * true and all false. What is listed in both cases, as under an `if` and under its `else`, is
 * assumed to be always built.
 */
typedef struct {
    Guard guard;
    enum { CASE_ALL_TRUE = 1, CASE_ALL_FALSE = 2, CASE_BOTH = 3 } cases;
    const char *name; /* the innermost conditional that must be true, or NULL */
} Conditions;

/* Returns the conditions of INNER when it is nested in OUTER. */
static inline Conditions conditions_within(Conditions outer, Conditions inner)
{
    return (Conditions){guard_within(outer.guard, inner.guard), outer.cases & inner.cases,
                        inner.name ? inner.name : outer.name};
}

/* Returns the conditions of something that is listed both under A and under B. */
static inline Conditions conditions_either(Conditions a, Conditions b)
{
    return (Conditions){a.guard < b.guard ? a.guard : b.guard, a.cases | b.cases,
                        str_compare(a.name, b.name) == 0 ? a.name : NULL};
}

/* Where a source is listed for building. */
typedef struct {
    const char *makefile; /* the Makefile.am, or the fragment that it includes */
    const char *variable; /* the variable that names the file; NULL if it is only implied */
    const char *target;   /* as Automake spells it in variable names; may be NULL */
    unsigned line;
    Guard guard; /* the weakest guard of all the places that list it */
} Listing;

typedef struct {
    const char *library; /* an absolute path */
    const char *makefile;
} LibraryUse;

typedef struct {
    const char *path, *why;
} Unreadable;

typedef struct {
    const char *path; /* absolute; only the base name if its directory depends on configure */
    Conditions conditions;
} TargetInput;

typedef enum {
    TARGET_ARCHIVE, /* a static or convenience library */
    TARGET_LIBRARY,
    TARGET_PLUGIN,
    TARGET_PROGRAM,
} TargetKind;

typedef struct {
    const char *path;    /* absolute; may contain substitutions by configure */
    const char *dir;     /* the directory of its Makefile.am */
    const char *package; /* the directory of its configure.ac */
    TargetKind kind;
    Conditions conditions;
    bool is_optional; /* a check_ or EXTRA_ target, which plain `make` does not build */
    bool is_installed;
    VEC(TargetInput) sources; /* including objects */
    VEC(TargetInput) libraries;
    Strings flags;           /* the remaining words of its link command */
    Strings include_dirs;    /* absolute */
    const char *definitions; /* its -D options as #define lines; uncertain ones are under `#if @` */
    Strings generator_flags; /* for flex and bison */
    bool has_own_rule; /* it has an explicit rule, so its variables do not tell what it links */
    bool has_unknown_sources; /* some sources are chosen by configure or by make's functions */
    bool has_computed_link;   /* its link variables call one of make's functions */
} AutomakeTarget;

/* A directory that is listed in a SUBDIRS. */
typedef struct {
    const char *parent;
    Conditions conditions;
} Subdir;

typedef struct {
    Arena *arena;
    const char *top;
    Map packages; /* the set of directories that have a configure.ac */
    Map listings; /* Listings by absolute path without extension, so x.l, x.c and x.lo share one */
    Map listings_by_stem; /* Listings by stem, for files whose directory depends on configure */
    Map subdirs;          /* from an absolute path to its Subdir */
    Map dirs_with_unknown_subdirs; /* the set of directories whose SUBDIRS depends on configure */
    Map fragments; /* the set of included files, which may themselves be called Makefile.am */
    /* The set of directories that include a fragment that does not exist yet. */
    Map incomplete_dirs;
    VEC(AutomakeTarget *) targets;
    VEC(LibraryUse) library_uses;
    VEC(Unreadable) unreadable;
} Automake;
