/* The state that the stages of an audit share, and lookups in it. Private to this directory. */
#pragma once

#include "checks/audit/options.h"
#include "checks/audit/roles.h"
#include "checks/check.h"
#include "diagnose/loading.h"
#include "diagnose/system_needs.h"
#include "package/closure.h"
#include "package/environment.h"
#include "package/installation.h"

typedef VEC(Image *) Images;

typedef struct {
    VEC(unsigned) sms;
    unsigned driver;  /* the newest CUDA version that the local driver supports; or 0 */
    bool is_implicit; /* detected on this machine, rather than requested */
} TargetGpus;

/* The state of the whole run, which may audit several trees. */
typedef struct {
    BinaryCache *cache;
    Environments environments;
    PackageRecords records;
    TargetGpus gpus;
    bool has_looked_for_gpus;

    Strings allowed;   /* the glob patterns of the allow list */
    Map allowed_names; /* the names and files that the allow list has matched */
    Map findings;      /* from the key of a cause to its MergedFinding */
    Strings broken_components, configure_args;
    VEC(Fact) package_needs; /* a row for each package that needs something of the system */
    SystemNeeds highest_needs;
    size_t trees, programs, shared_objects, packages;
} AuditRun;

/* The audit of one tree: the named files, a set of compatible packages, or both. */
typedef struct {
    const Check *check;
    Arena *arena;
    const AuditOptions *options;
    AuditRun *run;
    Root *root;
    InstalledTree tree;
    bool has_packages_inside; /* packages lie among the binaries, so they are audited apart */
    const Installation *installation; /* or NULL */
    Catalog given_packages;           /* the installation's packages */
    Map alternatives;  /* from a symlink's name to the InstalledMembers that install it */
    Map configured_by; /* from a directory in ld.so.conf.d to the Packages that list it */
    Loader *loader;
    Binder *binder;

    Strings prefixes;         /* the prefixes of the audited paths */
    InstalledFiles installed; /* the files that could be read */
    Modules files;            /* the Module of each of those, in the same order */
    Map by_name;              /* from a file name or soname to the tree's Modules that have it */
    Images images;            /* each loadable file, loaded alone */
    bool *is_mpi;             /* indexed by Module.id; set once every process is loaded */

    /* Caches, and the work that is done only once. */
    Map other_releases;     /* from a missing soname to an existing one, or to NULL */
    Map clean_machines[2];  /* by package path; [1] includes optional dependencies */
    Map unchecked_packages; /* from a package's path to its UncheckedPackage */
    Map python_loading;     /* for python_package_loading() */
    Map done;
} Audit;

typedef enum {
    HOST_NONE,    /* a program or an ordinary library, which must load alone */
    HOST_UNKNOWN, /* a plugin whose host was not found */
    HOST_KNOWN,
    HOST_PYTHON, /* Python, which binds every symbol at import time */
} HostKind;

/* A file that is loaded and bound in its host's process, or alone if it has no host. */
typedef struct {
    BoundImage bound;
    HostKind host;
    bool is_host_guessed;  /* the real host may be a different one */
    const Module *sibling; /* a plugin that the host must open first, or NULL */
} HostedImage;

typedef VEC(HostedImage) HostedImages;

/* Returns the package member that MODULE was unpacked from, or NULL. */
const InstalledMember *packed_member(const Audit *audit, const Module *module);
/* Returns whether MODULE is in a package that another tree of this run audits. */
bool is_audited_already(const Audit *audit, const Module *module);
/* Returns the package or the installed distribution that MODULE belongs to, or NULL. */
const Distribution *owner_of(const Audit *audit, const Module *module);
/* Returns MODULE's package if it can declare dependencies, as all but tarballs can; else NULL. */
const Package *declaring_package(const Audit *audit, const Module *module);
/*
 * Returns the cache of SAMPLE's loader: a map from each library name to the Strings of its paths.
 */
const Map *system_libraries(const Audit *audit, const Module *sample);
