/* What the stages of one audit share, and the stages in their order. Private to this folder. */
#pragma once

#include "checks/audit/options.h"
#include "checks/audit/roles.h"
#include "checks/check.h"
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

    Strings allowed;   /* globs */
    Map allowed_names; /* the names and files that one of them has matched */
    Map findings;      /* from the key of a cause to its Finding */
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
    Catalog given_packages;           /* its packages */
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
    Map other_releases;     /* from a soname that is missing to one that is not, or to NULL */
    Map clean_machines[2];  /* for each package: without, and with, what it leaves optional */
    Map unchecked_packages; /* for each package */
    Map python_loading;     /* for python_package_loading() */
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
} HostedImage;

typedef VEC(HostedImage) HostedImages;

/* How a module of the tree came out of a package; NULL if it did not. */
const InstalledMember *packed_member(const Audit *audit, const Module *module);
/* Whether it is in a package that an earlier tree had too. */
bool is_audited_already(const Audit *audit, const Module *module);
/* The package, or the distribution in an environment, that it belongs to; or NULL. */
const Distribution *owner_of(const Audit *audit, const Module *module);
/* The package of MODULE if that declares a kind of machine, as all but tarballs do; else NULL. */
const Package *declaring_package(const Audit *audit, const Module *module);
/* The Strings of paths for each library in the cache of SAMPLE's loader. */
const Map *system_libraries(const Audit *audit, const Module *sample);
