/*
 * The state of a comparison of two releases, and the steps that fill it in. diff.c gives their
 * order.
 */
#pragma once

#include "checks/check.h"
#include "resolve/installed.h"

typedef struct {
    const char *path, *real;
    bool is_one_file;
    bool is_partly_unread;    /* one of its directories could not be read */
    InstalledFiles libraries; /* shared and static */
    InstalledFiles programs;  /* also the other files that could not be read */
    Map by_name;              /* for file_named() */
} LibraryRelease;

/* Flags. One name can be of several kinds: a kernel has a stub on the host. */
typedef enum { NAME_HOST = 1, NAME_KERNEL = 2, NAME_DEVICE_FUNCTION = 4 } RemovedKind;

typedef struct {
    const char *name;
    unsigned kinds;
    bool is_in_table;      /* the tables of API changes list it */
    const char *successor; /* or NULL */
    /* Another library of the new release that exports the same name, or NULL. */
    const InstalledFile *moved_to;
} Removal;

typedef VEC(Removal) Removals;

typedef struct {
    const char *name;
    uint64_t old_size, new_size;
} GrownVariable;

/* A library of the old release, and what became of it. */
typedef struct {
    InstalledFile *old, *new; /* NEW is NULL if the library is gone */
    /* If NEW is NULL: a library of that name for another architecture. */
    const InstalledFile *foreign;
    Removals removals; /* sorted by name once successors_find() has run */
    /* Names that moved to a library that NEW loads, so its users still find them. */
    Removals moved_to_dependencies;
    VEC(GrownVariable) grown_variables;
    Strings lost_versions;
    Strings lost_gpus;               /* the GPUs for which it has no code any more */
    Strings ptx_only_gpus;           /* the GPUs that had machine code, and now have only PTX */
    bool has_unreadable_device_code; /* NEW has device code whose names cannot be read */
} LibraryPair;

typedef struct {
    const Check *check;
    Root *root;
    BinaryCache *cache;
    LibraryRelease old, new;
    VEC(LibraryPair) pairs;
    Names new_exports;              /* each tagged with its index in new.libraries */
    Names added_host, added_device; /* the names that only the new release has */
} Upgrade;

/* releases.c: reads both releases, and pairs their libraries. */
bool releases_open(Upgrade *upgrade, const char *old_path, const char *new_path, Error *error);
/*
 * Completes the settings of TREE, and reads PATHS into it. Unreadable files are reported as
 * unchecked.
 */
bool upgrade_read(const Upgrade *upgrade, InstalledTree *tree, const Strings *paths, Error *error);
/* Returns the name by which other files refer to FILE: its soname, or else its base name. */
const char *link_name_of(const InstalledFile *file);
/* Adds a shared library to BY_NAME, under each name by which the loader might look for it. */
void file_register(Arena *arena, Map *by_name, InstalledFile *file);
/* Returns the first library called NAME in such a map that NEEDER could load, or NULL. */
InstalledFile *file_named(const Map *by_name, const char *name, const Binary *needer);

/* host_names.c: finds the removed, moved and added host symbols, and the lost version nodes. */
void host_names_compare(Upgrade *upgrade);
/* variables.c: warns of exported variables that have grown. */
void variables_compare(Upgrade *upgrade);
/* requirements.c: warns of requirements that the old release did not have. */
void requirements_compare(const Upgrade *upgrade);
/* device_code.c: finds the removed and added device symbols, and the lost GPU architectures. */
void device_code_compare(Upgrade *upgrade);
/*
 * successors.c: the first function tells the engine how large the search has become, so that it can
 * prepare. The second does the search.
 */
void successors_expect(const Upgrade *upgrade);
void successors_find(Upgrade *upgrade);
/* removals.c: adds the findings, and the lists for the JSON. */
void removals_report(const Upgrade *upgrade);
void removals_add_json(const Upgrade *upgrade);
/* Returns the fix for a library that the new release lacks. */
const char *removals_advice(Arena *arena, const LibraryPair *pair);
/*
 * users.c: adds an error for each file that would break. Sets COUNT to the number of files checked.
 */
bool users_check(const Upgrade *upgrade, const Strings *paths, size_t *count, Error *error);
