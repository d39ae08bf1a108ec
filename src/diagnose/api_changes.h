/*
 * What has become of the names that libraries have dropped or changed, a row for each. A row may
 * say when that was, what to use in its place, and how --format=patch rewrites a source.
 */
#pragma once

#include "base/str.h"

enum { RELEASE_TEXT_SIZE = 6 };

/*
 * The releases that have a name run from FIRST to LAST. BEFORE and AFTER are the nearest that are
 * known to lack it. A pair is empty if the name is older than the tables, or is still there.
 * The texts are arrays so that the program starts without relocating them.
 */
typedef struct {
    char product[12]; /* what the releases count: "CUDA", "NCCL" */
    char library[12]; /* as in -lNAME */
    char before[RELEASE_TEXT_SIZE], first[RELEASE_TEXT_SIZE];
    char last[RELEASE_TEXT_SIZE], after[RELEASE_TEXT_SIZE];
} ApiHistory;

typedef enum {
    CHANGE_NONE,       /* the row has only a history */
    CHANGE_REMOVED,    /* the source must change */
    CHANGE_DEPRECATED, /* some builds of the library leave it out, along with the removed names */
    CHANGE_OLD_LAUNCH, /* removed; but where an old nvcc wrote the call, recompiling cures it */
    CHANGE_SDK_HELPER, /* of the old sample SDK, and never part of a toolkit */
} ChangeKind;

/* A definition that a patch adds to a source, once. */
typedef struct {
    const char *name;
    const char *text;      /* with @ for its name, and a tab for each level of indentation */
    const char *api_macro; /* which is defined wherever the API that it uses is declared */
} SourceHelper;

/* How a use of the name is rewritten. In the texts, @ stands for the name of the helper. */
typedef struct {
    const char *example;     /* statements that use the name, for the tests; NULL if no rewrite */
    const char *replacement; /* for the name; NULL keeps it */
    /* The new arguments of a call for each number of old ones, as in "2:$1, NULL, $2|1:$1, NULL".
     */
    const char *arguments;
    const char *attribute; /* that takes the place of a member of cudaDeviceProp */
    const char *condition; /* for the #if around it, unless older releases take it too */
    const SourceHelper *helper;
    bool is_driver_typedef; /* its replacement is read from the installed cudaTypedefs.h */
} Rewrite;

/* The patterns match names as api_history() takes them, and "<HEADER>". */
typedef struct {
    ChangeKind kind;
    const char *patterns;
    const char *successor; /* one name, or NULL */
    const char *advice;    /* where no single name says it all; or NULL */
    const char *release;   /* that dropped a library, or last had a helper; else NULL */
    ApiHistory history;    /* where the generated tables lack it */
    Rewrite rewrite;
} ApiChange;

typedef struct {
    const ApiChange *at;
    size_t len;
} ApiChanges;

/* The first row that matches, among those that have what is wanted, wins. */
ApiChanges name_changes(void);
/* The patterns of these match the NAME of a -lNAME. */
ApiChanges library_changes(void);
