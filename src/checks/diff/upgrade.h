/* Two releases, and what is known so far of how they differ. Each stage below adds its part. */
#pragma once

#include "checks/check.h"
#include "resolve/installed.h"

typedef struct {
    const char *path, *real;
    bool is_one_file;
    bool is_partly_unread;    /* a folder of it could not be entered */
    InstalledFiles libraries; /* shared and static */
    InstalledFiles programs;  /* and other files that could not be read */
    Map by_name;              /* for file_named() */
} LibraryRelease;

/* One name can be several of these: a kernel has a stub on the host. */
typedef enum { NAME_HOST = 1, NAME_KERNEL = 2, NAME_DEVICE_FUNCTION = 4 } NameKind;

typedef struct {
    const char *name;
    unsigned kinds;
    bool is_in_table;      /* of known changes */
    const char *successor; /* or NULL */
    const InstalledFile
        *moved_to; /* another library of the new release that has this very name; or NULL */
} Removal;

typedef VEC(Removal) Removals;

typedef struct {
    const char *name;
    uint64_t old_size, new_size;
} GrownVariable;

/* A library of the old release, and what became of it. */
typedef struct {
    InstalledFile *old, *new;     /* NEW is NULL if the library is gone */
    const InstalledFile *foreign; /* its namesake then, if that is for another processor */
    Removals removals;            /* by name, in the end */
    Removals
        moved_to_dependencies; /* to a library that it loads, so that its users still find them */
    VEC(GrownVariable) grown_variables;
    Strings lost_versions;
    Strings lost_gpus;               /* nothing in it runs on these any more */
    Strings ptx_only_gpus;           /* these had machine code */
    bool has_unreadable_device_code; /* the new one has device code whose names cannot be read */
} LibraryPair;

typedef struct {
    const Check *check;
    Root *root;
    BinaryCache *cache;
    LibraryRelease old, new;
    VEC(LibraryPair) pairs;
    Names new_exports;              /* tagged with their places among the new libraries */
    Names added_host, added_device; /* the new release's own names, where successors are sought */
} Upgrade;

/* releases.c: reads both, and pairs their libraries. */
bool releases_open(Upgrade *upgrade, const char *old_path, const char *new_path, Error *error);
/* Fills in the rest of TREE, and adds PATHS to it. What cannot be read goes into the report. */
bool upgrade_read(const Upgrade *upgrade, InstalledTree *tree, const Strings *paths, Error *error);
/* The name under which others link to it: its soname, if it has one. */
const char *link_name_of(const InstalledFile *file);
/* Adds a shared library to a map from each name that the loader might know it by. */
void file_register(Arena *arena, Map *by_name, InstalledFile *file);
/* The first in such a map that a file like NEEDER could load as NAME, or NULL. */
InstalledFile *file_named(const Map *by_name, const char *name, const Binary *needer);

/* host_names.c */
void host_names_compare(Upgrade *upgrade);
/* variables.c: warns of those that have grown. */
void variables_compare(Upgrade *upgrade);
/* requirements.c: warns of those that the old release did not have. */
void requirements_compare(const Upgrade *upgrade);
/* device_code.c */
void device_code_compare(Upgrade *upgrade);
/* successors.c: lets the engine prepare for the search as it stands, and does it. */
void successors_expect(const Upgrade *upgrade);
void successors_find(Upgrade *upgrade);
/* removals.c: the warnings, and the lists for JSON. */
void removals_report(const Upgrade *upgrade);
void removals_add_json(const Upgrade *upgrade);
/* What to do about a library that is gone. */
const char *removals_advice(Arena *arena, const LibraryPair *pair);
/* users.c: an error for each file that would break. Sets COUNT to how many it checked. */
bool users_check(const Upgrade *upgrade, const Strings *paths, size_t *count, Error *error);
