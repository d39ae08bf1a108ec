/* What the upgrade would take from a user, and the findings that this makes. */
#pragma once

#include "checks/diff/upgrade.h"
#include "resolve/loader/binder.h"

typedef enum {
    UNCERTAINTY_NONE,
    UNCERTAINTY_NOT_LINKED, /* the user does not link the library, and counts on its host to load it
                             */
    UNCERTAINTY_MISSING_LIBRARY, /* nor can we see all that it does link */
} Uncertainty;

/* A reference that would be left open. */
typedef struct {
    const Module *user;
    const LibraryPair *pair; /* whose old library gave it */
    const char *name;
    const char *version; /* if the name is there and only this version of it is gone; else NULL */
    Stage fails_at;
    Uncertainty uncertainty;
} BrokenReference;

typedef struct {
    const Upgrade *upgrade;
    Map needed_by; /* from a library's real path to the Strings of the users that need it */
    VEC(BrokenReference) breaks;
    Strings broken_components; /* that can be left out */
} Breakage;

/* Each adds an error about a user. NAME is the soname that it would not find. */
void breaks_report_library(Breakage *breakage, const Module *user, const LibraryPair *pair,
                           const char *name);
void breaks_report_version(Breakage *breakage, const MissingVersion *missing);
void breaks_report_misbinding(Breakage *breakage, Loader *loader, const Image *image,
                              const Misbinding *misbinding);
/* Adds a finding for each user and cause among the breaks. */
void breaks_report(Breakage *breakage);

/* The removal of NAME from this pair's library, or NULL. */
const Removal *pair_removal(const LibraryPair *pair, const char *name);
