/* What the stages of one audit share, and the stages in their order. Private to this folder. */
#pragma once

#include "checks/audit/audit.h"
#include "checks/audit/roles.h"
#include "diagnose/loading.h"
#include "package/closure.h"
#include "package/environment.h"
#include "package/installation.h"

typedef VEC(Image *) Images;

typedef struct {
    VEC(unsigned) sms;
    unsigned driver;  /* the newest CUDA that this machine's driver knows, if they are its GPUs */
    bool is_implicit; /* nobody asked: they are just there */
} TargetGpus;

/* What lasts from one tree to the next, where packages make several. */
typedef struct {
    BinaryCache *cache;
    Environments environments;
    PackageRecords records;
    TargetGpus gpus;
    bool has_looked_for_gpus;

    Strings allowed; /* globs */
    Map excused;     /* the names and files that one of them has matched */
    Map findings;    /* from the key of a cause to its Finding */
    Strings broken_components, configure_args;
    size_t trees, programs, shared_objects, packages;
} AuditRun;

/* One tree: the files that were named, a set of packages that can be installed together, or both.
 */
typedef struct {
    const Check *check;
    Arena *arena;
    const AuditOptions *options;
    AuditRun *run;
    Root *root;
    InstalledTree tree;
    bool has_packages_inside; /* among its binaries, and so not meant to be installed there */
    const Installation *installation; /* or NULL */
    Catalog in_view;                  /* its packages */
    Map alternatives;  /* from a symlink's name to the InstalledMembers that offer one */
    Map configured_by; /* from a folder of ld.so.conf.d to the Packages that list it there */
    Loader *loader;
    Binder *binder;

    Strings prefixes;         /* of the audited paths */
    InstalledFiles installed; /* those that could be read */
    Modules files;            /* the same, in the same order */
    Map by_name;              /* from a file's name to the Modules of the tree that have it */
    Images images;            /* each of them that can be loaded, on its own */
    bool *is_mpi;             /* by Module.id, once every process is loaded */

    /* Answers that are kept, and things to be done once. */
    Map other_releases;    /* from a soname that is missing to one that is not, or to NULL */
    Map clean_machines[2]; /* for each package: without, and with, what it leaves optional */
    Map open_questions;    /* for each package */
    Map python_loading;    /* for python_package_loading() */
    Map done;
} Audit;

typedef enum {
    HOST_NONE,    /* it must stand alone: a program, or a library to link with */
    HOST_UNKNOWN, /* a plugin whose host is not in view */
    HOST_KNOWN,
    HOST_PYTHON, /* which binds every symbol at once */
} HostKind;

/* A file, loaded where it belongs. */
typedef struct {
    BoundImage bound;
    HostKind host;
    bool is_host_guessed;  /* another might be meant */
    const Module *sibling; /* a plugin that the host must have opened before, or NULL */
} Placement;

typedef VEC(Placement) Placements;

/* tree.c: each of these gives the audit files, and the next makes the loader that will see them. */
bool tree_add_paths(Audit *audit, Error *error);
bool tree_add_installation(Audit *audit, Installation *installation, Error *error);
void tree_finish(Audit *audit);
/* Whether the tree has only files that packages could be installed beside. */
bool tree_takes_packages(const Audit *audit);
/* An image for each of them on its own; several, if its names give it different libraries. */
Images tree_load_each(Audit *audit);

/* processors.c: reports files for the wrong processor, and returns those that can be loaded. */
Images processors_check(Audit *audit, const Images *images);

/* hosts.c: tries each image in the scope of its host. ALL includes libraries that others load. */
Placements hosts_try(Audit *audit, const Images *subjects, const Images *all, const Images *named);

/* missing_libraries.c, missing_versions.c and missing_symbols.c */
/* The file of the tree that would do for MISSING, the nearest if there are several; or NULL. */
const Module *copy_in_tree(Audit *audit, const Image *image, const MissingLibrary *missing);
void libraries_check(Audit *audit, const Placement *placement);
void versions_check(Audit *audit, const Placements *placements);
void symbols_check(Audit *audit, const Placements *placements);

/* runtimes.c: what is particular to CUDA and MPI libraries. ALL are the files on their own. */
void runtimes_expect(const Audit *audit);
void runtimes_check(Audit *audit, const Placements *placements, const Images *all);

/* stubs.c */
void stubs_check(Audit *audit, const Placements *placements, const Images *all);

/* gpus.c: reads --gpu-arch. The other finds this machine's, if there is no option and need be. */
bool gpus_choose(Audit *audit, Error *error);
void gpus_notice(Audit *audit);
/* "sm_80, sm_90" */
const char *gpus_name(Arena *arena, const TargetGpus *gpus, const char *separator);

/* device_code.c: checks each file against the run's GPUs, if it has any. */
void device_code_check(Audit *audit);

/* platform.c: lists what each package asks of a machine, and holds a wheel to its tag. */
void platform_check(Audit *audit);

/* The Strings of paths for each library in the cache of SAMPLE's loader. */
static inline const Map *system_libraries(const Audit *audit, const Module *sample)
{
    static const Map none;
    const Map *cache =
        library_search_loader(audit->loader->search, sample->binary->machine, NULL)->cache;
    return cache ? cache : &none;
}
