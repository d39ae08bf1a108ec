/* Looks up a public name: its library, the versions that have it, and its replacement. */
#pragma once

#include "diagnose/api_changes.h"

/*
 * Returns the history of NAME, or NULL if it is unknown. NAME is a function, type, enumerator or
 * macro, or "TYPE.FIELD". "FUNCTION()" gives the history of the current parameter list of a
 * function whose parameters have changed.
 */
const ApiHistory *api_history(const char *name);
/* Returns the history of "FUNCTION()", where FUNCTION is the first LENGTH bytes of TEXT. */
const ApiHistory *api_signature_history(const char *text, size_t length);
/* Returns the library that exports or once exported NAME, as in -lNAME; or NULL. */
const char *api_library_of(const char *name);

static inline bool api_was_added(const ApiHistory *history)
{
    return history && *history->first;
}

static inline bool api_was_removed(const ApiHistory *history)
{
    return history && *history->after;
}

/*
 * These return whether the name was added after RELEASE, or removed by RELEASE. RELEASE is "12.4",
 * or "12" if the minor version is unknown, or NULL. Both return false when in doubt.
 */
bool api_is_newer_than(const ApiHistory *history, const char *release);
bool api_is_gone_from(const ApiHistory *history, const char *release);
/* Returns whether NAME is a CUDA name that this version of CUDA does not have. */
bool api_is_missing(const char *name, const char *cuda_release);

/*
 * Returns "NAME came with NCCL 2.19", "NAME is gone since CUDA 13.0", or both in one sentence.
 * Returns NULL if the name was neither added nor removed.
 */
const char *api_history_text(Arena *arena, const char *name, const ApiHistory *history);

/* Returns the advice for a name that was removed or whose parameters changed, or NULL. */
const ApiChange *api_change(const char *name);
/*
 * Returns the advice for a library that is no longer shipped, or NULL. NAME is as in -lNAME, and
 * may be NULL.
 */
const ApiChange *library_change(const char *name);

/* Returns whether "FUNCTION()" is known to take fewer arguments than before. Most take more. */
bool api_has_lost_parameters(const char *function);

/*
 * Returns whether NAME is an entry point that a header selects, such as one that ends in _v2.
 * Recompiling replaces such a name without any change to the source.
 */
bool api_is_entry_point(const char *name);
/* Returns the name to use instead of a removed NAME, or NULL. */
const char *api_successor(Arena *arena, const char *name);
/* Returns a sentence that says how to change SOURCE so that it does not use NAME. */
const char *api_porting_advice(Arena *arena, const char *name, const char *source);
