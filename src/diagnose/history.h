/* Which library has a public name, in which releases, and what has taken its place. */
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

/*
 * NULL if NAME is not known. It is that of a function, type, enumerator or macro; "TYPE.FIELD"; or
 * "FUNCTION()" for the parameters that a function has now, if it once had others.
 */
const ApiHistory *api_history(const char *name);
/* The same for "FUNCTION()", from the first LENGTH bytes of TEXT. */
const ApiHistory *api_signature_history(const char *text, size_t length);
/* The NAME of the -lNAME that exports it, or once did; or NULL. */
const char *api_library_of(const char *name);

static inline bool api_was_added(const ApiHistory *history)
{
    return history && *history->first;
}

static inline bool api_was_removed(const ApiHistory *history)
{
    return history && *history->after;
}

/* RELEASE is "12.4", or "12" where no more is known; or NULL. False if that does not settle it. */
bool api_is_newer_than(const ApiHistory *history, const char *release);
bool api_is_gone_from(const ApiHistory *history, const char *release);
/* Either of those, for a name of CUDA's. */
bool api_is_missing(const char *name, const char *cuda_release);

/* "NAME came with NCCL 2.19", "NAME is gone since CUDA 13.0", or both; NULL if it did neither. */
const char *api_history_text(Arena *arena, const char *name, const ApiHistory *history);

/* The rest is in successors.c. */

typedef enum {
    CHANGE_REMOVED,    /* the source must change */
    CHANGE_DEPRECATED, /* some builds of the library leave it out, along with the removed names */
    CHANGE_OLD_LAUNCH, /* removed; but where an old nvcc wrote the call, recompiling cures it */
    CHANGE_SDK_HELPER, /* of the old sample SDK, and never part of a toolkit */
} ChangeKind;

typedef struct {
    ChangeKind kind;
    const char *patterns;
    const char *successor; /* one name, or NULL */
    const char *advice;    /* where no single name says it all; or NULL */
    const char *release;   /* that dropped a library, or last had a helper; else NULL */
} ApiChange;

/* What to do about a name that is gone, or whose parameters changed; NULL if we cannot say. */
const ApiChange *api_change(const char *name);
/* The same for the NAME of a -lNAME that is no longer shipped. */
const ApiChange *library_change(const char *name);

/* Whether only a header picked this name, as with a _v2, so that recompiling replaces it. */
bool api_is_entry_point(const char *name);
/* The name to use in place of one that is gone, or NULL. */
const char *api_successor(Arena *arena, const char *name);
/* A sentence on how to do without NAME in SOURCE. */
const char *api_porting_advice(Arena *arena, const char *name, const char *source);
