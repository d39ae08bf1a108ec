/* Which library has a public name, in which releases, and what has taken its place. */
#pragma once

#include "diagnose/api_changes.h"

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

/* What to do about a name that is gone, or whose parameters changed; NULL if we cannot say. */
const ApiChange *api_change(const char *name);
/* The same for the NAME of a -lNAME that is no longer shipped. */
const ApiChange *library_change(const char *name);

/* Whether "FUNCTION()" is known to take fewer arguments than it once did. Most take more. */
bool api_has_lost_parameters(const char *function);

/* Whether only a header picked this name, as with a _v2, so that recompiling replaces it. */
bool api_is_entry_point(const char *name);
/* The name to use in place of one that is gone, or NULL. */
const char *api_successor(Arena *arena, const char *name);
/* A sentence on how to do without NAME in SOURCE. */
const char *api_porting_advice(Arena *arena, const char *name, const char *source);
