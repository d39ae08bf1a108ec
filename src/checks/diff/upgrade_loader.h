/*
 * What a file loads before the upgrade, and what it would load after it. Whether it finds the
 * release at all is audit's question: here a library of the release is found wherever it lies.
 */
#pragma once

#include "checks/diff/upgrade.h"
#include "resolve/loader/image.h"

typedef enum { BEFORE, AFTER } Epoch;

typedef struct {
    const Upgrade *upgrade;
    Loader *model;
    Epoch epoch;
    Map pairs;     /* by the real path of the old library */
    Map own_names; /* the user's libraries, for file_named() */
    Map own_files; /* their real paths */
} UpgradeLoader;

UpgradeLoader *upgrade_loader_create(const Upgrade *upgrade, const InstalledFiles *own);
/* After the upgrade, a library with another soname stands in, as it would once USER is relinked. */
const Image *upgrade_loader_load(UpgradeLoader *loader, Module *user, Epoch epoch);

/* The pair whose old library this is, or NULL. MODULE may be NULL. */
const LibraryPair *upgrade_loader_pair(const UpgradeLoader *loader, const Module *module);
/* Whether IMAGE lacks a library that is neither the driver's nor gone with the upgrade. */
bool upgrade_loader_lacks_library(const UpgradeLoader *loader, const Image *image);
