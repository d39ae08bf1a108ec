/*
 * What the upgrade would break in its users, and the findings for that. A user is a program,
 * library or object that uses the old release.
 */
#pragma once

#include "checks/diff/upgrade.h"
#include "resolve/loader/binder.h"

typedef enum {
    UNCERTAINTY_NONE,
    /* The user does not link the library, and expects its host to load it. */
    UNCERTAINTY_NOT_LINKED,
    /* A library that the user needs was not found, and may define the name. */
    UNCERTAINTY_MISSING_LIBRARY,
} Uncertainty;

/* A reference that would be undefined after the upgrade. */
typedef struct {
    const Module *user;
    const LibraryPair *pair; /* the pair whose old library defined it */
    const char *name;
    /* The missing version, if the name still exists in another; otherwise NULL. */
    const char *version;
    Stage fails_at;
    Uncertainty uncertainty;
} BrokenReference;

typedef struct {
    const Upgrade *upgrade;
    Map needed_by; /* from a library's real path to the Strings of the users that need it */
    VEC(BrokenReference) breaks;
    Strings broken_components; /* the broken MCA components that can be left out */
} Breakage;

/* Each of these adds an error about one user. NAME is the soname that the user would not find. */
void breaks_report_library(Breakage *breakage, const Module *user, const LibraryPair *pair,
                           const char *name);
void breaks_report_version(Breakage *breakage, const MissingVersion *missing);
void breaks_report_misbinding(Breakage *breakage, Loader *loader, const Image *image,
                              const Misbinding *misbinding);
/* Adds a finding for each user and cause among the broken references. */
void breaks_report(Breakage *breakage);

/* Returns the removal of NAME from this pair's library, or NULL. */
const Removal *pair_removal(const LibraryPair *pair, const char *name);
