/* What the stages of one audit share, and the stages in their order. Private to this folder. */
#pragma once

#include "checks/audit/audit.h"
#include "checks/audit/roles.h"
#include "diagnose/loading.h"

typedef VEC(Image *) Images;
typedef VEC(unsigned) Gpus;

typedef struct {
    const Check *check;
    Arena *arena;
    const AuditOptions *options;
    Root *root;
    Loader *loader;
    Binder *binder;

    Strings prefixes;         /* of the audited paths */
    InstalledFiles installed; /* those that could be read */
    Modules files;            /* the same, in the same order */
    Map by_name;              /* from a file's name to the Modules of the tree that have it */
    bool *is_mpi;             /* by Module.id, once every process is loaded */
    Map other_releases;       /* from a soname that is missing to one that is not, or to NULL */

    Strings allowed; /* globs */
    Map excused;     /* the names and files that one of them has matched */
    Map findings;    /* from the key of a cause to its Finding */
    Map done;        /* things to be done once, by name */
    Strings broken_components;
} Audit;

typedef enum {
    HOST_NONE,    /* it must stand alone: a program, or a library to link with */
    HOST_UNKNOWN, /* a plugin whose host is not in view */
    HOST_KNOWN,
    HOST_PYTHON, /* which may have loaded any library of the tree before */
} HostKind;

/* A file, loaded where it belongs. */
typedef struct {
    BoundImage bound;
    HostKind host;
    bool is_host_guessed;  /* another might be meant */
    const Module *sibling; /* a plugin that the host must have opened before, or NULL */
} Placement;

typedef VEC(Placement) Placements;

/* tree.c: finds and reads the audited files, and makes the loader that will see them. */
bool tree_gather(Audit *audit, Error *error);
/* An image for each of them on its own; several, if its names give it different libraries. */
Images tree_load_each(Audit *audit);

/* processors.c: reports files for the wrong processor, and returns those that can be loaded. */
Images processors_check(Audit *audit, const Images *images);

/* hosts.c: tries each image in the scope of its host. ALL includes libraries that others load. */
Placements hosts_try(Audit *audit, const Images *subjects, const Images *all, const Images *named);

/* missing_libraries.c, missing_versions.c and missing_symbols.c */
void libraries_check(Audit *audit, const Placement *placement);
void versions_check(Audit *audit, const Placements *placements);
void symbols_check(Audit *audit, const Placements *placements);

/* runtimes.c: what is particular to CUDA and MPI libraries. ALL are the files on their own. */
void runtimes_expect(const Audit *audit);
void runtimes_check(Audit *audit, const Placements *placements, const Images *all);

/* stubs.c */
void stubs_check(Audit *audit, const Placements *placements, const Images *all);

/* device_code.c: returns how many files have some. */
size_t device_code_check(Audit *audit, const Gpus *gpus);

/* The Strings of paths for each library in the cache of SAMPLE's loader. */
static inline const Map *system_libraries(const Audit *audit, const Module *sample)
{
    static const Map none;
    const Map *cache =
        library_search_loader(audit->loader->search, sample->binary->machine, NULL)->cache;
    return cache ? cache : &none;
}
