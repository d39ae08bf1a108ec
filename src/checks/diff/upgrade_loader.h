/*
 * Models what a file loads before the upgrade and after it. A library of either release is always
 * found, wherever it is. Whether the real loader would find it is a question for `audit`.
 */
#pragma once

#include "checks/diff/upgrade.h"
#include "resolve/loader/image.h"

typedef enum { BEFORE, AFTER } Epoch;

typedef struct {
    const Upgrade *upgrade;
    Loader *model;
    Epoch epoch;
    Map pairs;     /* LibraryPairs, by the real path of the old library */
    Map own_names; /* the user's libraries, for file_named() */
    Map own_files; /* the set of real paths of the user's files */
} UpgradeLoader;

UpgradeLoader *upgrade_loader_create(const Upgrade *upgrade, const InstalledFiles *own);
/*
 * Loads USER. After the upgrade, a library whose soname has changed is replaced by its successor,
 * as it would be once USER is relinked.
 */
const Image *upgrade_loader_load(UpgradeLoader *loader, Module *user, Epoch epoch);

/* Returns the pair whose old library is MODULE, or NULL. MODULE may be NULL. */
const LibraryPair *upgrade_loader_pair(const UpgradeLoader *loader, const Module *module);
/* Whether IMAGE lacks a library that belongs neither to the driver nor to the old release. */
bool upgrade_loader_lacks_library(const UpgradeLoader *loader, const Image *image);
