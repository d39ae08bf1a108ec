/*
 * The hand-written table of names that libraries have added, removed or changed. A row may say in
 * which version that happened, what to use instead, and how --format=patch rewrites a source.
 * history.h has the functions that look names up.
 */
#pragma once

#include "base/str.h"

enum { RELEASE_TEXT_SIZE = 6 };

/*
 * The versions of a product that have a name: FIRST to LAST. BEFORE and AFTER are the nearest
 * versions that are known to lack it. BEFORE and FIRST are empty if the name is older than the
 * tables; LAST and AFTER are empty if it still exists. The strings are arrays rather than pointers,
 * so that the tables need no relocations at start-up.
 */
typedef struct {
    char product[12]; /* the product that the versions refer to: "CUDA", "NCCL" */
    char library[12]; /* as in -lNAME */
    char before[RELEASE_TEXT_SIZE], first[RELEASE_TEXT_SIZE];
    char last[RELEASE_TEXT_SIZE], after[RELEASE_TEXT_SIZE];
} ApiHistory;

typedef enum {
    CHANGE_NONE,       /* the row only gives a history */
    CHANGE_REMOVED,    /* sources that use the name must change */
    CHANGE_DEPRECATED, /* absent from those builds of the library that lack the removed names */
    CHANGE_OLD_LAUNCH, /* removed, but a call that an old nvcc generated only needs recompiling */
    CHANGE_SDK_HELPER, /* part of the old sample SDK, which no toolkit ever included */
} ChangeKind;

/* A function or type that a patch adds to a source file, at most once. */
typedef struct {
    const char *name;
    const char *text;      /* @ stands for the name, and a tab for a level of indentation */
    const char *api_macro; /* a macro that is defined wherever the API that TEXT uses is declared */
} SourceHelper;

/* How a patch rewrites a use of the name. In the strings, @ stands for the helper's name. */
typedef struct {
    const char *example; /* code that uses the name, for the tests; NULL if there is no rewrite */
    const char *replacement; /* the new name, or NULL to keep the old one */
    /*
     * The new arguments of a call, for each number of old arguments. "2:$1, NULL, $2|1:$1, NULL"
     * rewrites calls with two arguments, and calls with one.
     */
    const char *arguments;
    const char *attribute; /* the device attribute that replaces a member of cudaDeviceProp */
    const char *condition; /* the #if around the new code; NULL if older versions accept it too */
    const SourceHelper *helper;
    bool is_driver_typedef; /* the replacement is read from the installed cudaTypedefs.h */
} Rewrite;

typedef struct {
    ChangeKind kind;
    /*
     * Space-separated shell patterns. They match names as api_history() takes them, and "<HEADER>".
     */
    const char *patterns;
    const char *successor; /* the name to use instead, or NULL */
    const char *advice;    /* a sentence, if the successor's name is not enough; or NULL */
    const char *release;   /* the version that dropped a library, or the SDK of a helper; or NULL */
    ApiHistory history;    /* takes precedence over the generated tables; may be empty */
    Rewrite rewrite;
} ApiChange;

typedef struct {
    const ApiChange *at;
    size_t len;
} ApiChanges;

/* Returns the rows about names. A lookup takes the first matching row that has what it needs. */
ApiChanges name_changes(void);
/* Returns the rows about whole libraries. Their patterns match the NAME of -lNAME. */
ApiChanges library_changes(void);
