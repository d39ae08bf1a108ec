/* The programs and libraries that might open a plugin, inside the audited tree and around it. */
#pragma once

#include "checks/audit/state.h"

typedef struct {
    const Image *image;
    const char *prefix;      /* that it is installed in */
    bool is_named;           /* by --host-program */
    size_t candidate_number; /* for whoever counts its votes: 1 + its place among the candidates */
} Host;

typedef VEC(Host *) Hosts;

typedef struct {
    Audit *audit;
    Map images;        /* from a module's path to its Image, alone */
    Map known;         /* from a module's path and a prefix to the Host */
    Map by_member;     /* from a module's path to the Hosts, programs all, that load it */
    Map by_prefix;     /* from a prefix to its Hosts: programs, and the core libraries of MCA */
    Map by_folder;     /* from a folder to the Hosts that its plugins have been seen to use */
    Map private_names; /* from a module's path to the set of names that it does not export */
    Map scanned;
    Hosts named, system_cores;
} HostPool;

void host_pool_fill(HostPool *pool, const Images *named);
/* LIBRARY, in the role of whatever program links with it. */
Host *host_pool_library(HostPool *pool, Module *library);

/* Each looks outside the audited tree, and only once in any one place. */
void host_pool_scan_around(HostPool *pool, const Module *plugin);
void host_pool_scan_for_python(HostPool *pool);
void host_pool_scan_for_mca(HostPool *pool, const Module *plugin);
