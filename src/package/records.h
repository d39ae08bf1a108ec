/*
 * Reads the records of this machine's package managers: the databases of dpkg and rpm, the active
 * pip or conda environment, and conda's package cache. An unreadable record is treated as absent.
 */
#pragma once

#include "base/context.h"
#include "package/catalog.h"

/* Only the first two members need to be set. Records are read on the first query for a name. */
typedef struct {
    const Context *context;
    const char *sysroot; /* "" for this machine */
    Catalog catalog;
    Map asked;
    CatalogEntries debs; /* all installed debs */
    Map owners;          /* from a library's file name to the first deb that has it */
} PackageRecords;

/* Reads the records of the packages that have or provide NAME, and returns the catalog. */
const Catalog *records_with(PackageRecords *records, PackageFormat format, const char *name);
/* Returns the paths of ENTRY's shared libraries: absolute for a deb or an rpm, else relative. */
const Strings *records_libraries(const PackageRecords *records, CatalogEntry *entry);

/*
 * Returns a synthetic package that requires Debian's base system, or NULL without dpkg's records.
 */
const Distribution *records_debian_base(PackageRecords *records);
/* Returns the name of the installed deb that has a library with this file name, or NULL. */
const char *records_deb_with(PackageRecords *records, const char *library);

/*
 * These read one record. INFO is a .dist-info directory; PATH is in conda-meta, or an index.json.
 */
bool record_read_pip(Arena *arena, const char *info, Distribution *distribution);
Strings record_pip_files(Arena *arena, const char *info);
bool record_read_conda(Arena *arena, const char *path, Distribution *distribution, Strings *files);
/* Returns the contents of DIR/NAME, or "" if the file cannot be read. */
const char *record_text(Arena *arena, const char *dir, const char *name);
