/*
 * What the package managers of this machine have on record: dpkg's and rpm's databases, the active
 * environment of pip or conda, and conda's cache of packages. A record that cannot be read is
 * absent.
 */
#pragma once

#include "base/context.h"
#include "package/catalog.h"

/* Only the first two members need be set. Records are read when their names are first asked for. */
typedef struct {
    const Context *context;
    const char *sysroot; /* "" for this machine */
    Catalog catalog;
    Map asked;
    CatalogEntries debs; /* all that are installed */
    Map owners;          /* from a library's file name to the first of those that has it */
} PackageRecords;

/* The catalog, once it has the records that have or provide NAME. */
const Catalog *records_with(PackageRecords *records, PackageFormat format, const char *name);
/* The paths of the shared libraries of ENTRY: absolute in a deb or an rpm, and else relative. */
const Strings *records_libraries(const PackageRecords *records, CatalogEntry *entry);

/* A package that requires what every Debian system has; NULL if dpkg has no records here. */
const Distribution *records_debian_base(PackageRecords *records);
/* The name of the installed deb that has a library of this file name; or NULL. */
const char *records_deb_with(PackageRecords *records, const char *library);

/* Single records. INFO is a .dist-info folder, and PATH a file in conda-meta or an index.json. */
bool record_read_pip(Arena *arena, const char *info, Distribution *distribution);
Strings record_pip_files(Arena *arena, const char *info);
bool record_read_conda(Arena *arena, const char *path, Distribution *distribution, Strings *files);
/* "" if it cannot be read. */
const char *record_text(Arena *arena, const char *dir, const char *name);
