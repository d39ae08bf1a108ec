/* An index of the programs and libraries that might open a plugin, in and near the audited tree. */
#pragma once

#include "checks/audit/state.h"

typedef struct {
    const Image *image;
    const char *prefix;      /* the prefix that it is installed in */
    bool is_named;           /* given by --host-program */
    size_t candidate_number; /* during a vote, 1 + its index among the candidates; else 0 */
} Host;

typedef VEC(Host *) Hosts;

typedef struct {
    Audit *audit;
    Map images;        /* from a module's path to its Image when loaded alone */
    Map known;         /* from a module's path and a prefix to the Host */
    Map by_member;     /* from a module's path to the Hosts that are programs and load it */
    Map by_prefix;     /* from a prefix to its Hosts: programs, and MCA core libraries */
    Map by_folder;     /* from a directory to the Hosts that its plugins were found to use */
    Map private_names; /* from a module's path to the set of names that it does not export */
    Map scanned;
    Hosts named, system_cores;
} HostPool;

void host_pool_fill(HostPool *pool, const Images *named);
/* Returns LIBRARY as a host. It represents any program that links it. */
Host *host_pool_library(HostPool *pool, Module *library);

/* These add hosts from outside the audited tree. Each directory is scanned only once. */
void host_pool_scan_around(HostPool *pool, const Module *plugin);
void host_pool_scan_for_python(HostPool *pool);
void host_pool_scan_for_mca(HostPool *pool, const Module *plugin);
