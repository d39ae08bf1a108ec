/*
 * Lists and ranks the possible hosts of a plugin. Each unbound symbol of the plugin is a vote for
 * the hosts that define it.
 */
#pragma once

#include "checks/audit/host_pool.h"

typedef struct {
    Host *host;
    size_t order;
    size_t prefix_length; /* the length of the host's prefix if the plugin is in it; else 0 */
    size_t votes;         /* the unbound symbols that the host or its libraries define */
    size_t own_votes;     /* those that the host's own file defines */
    size_t last_voter;
    bool has_python;
} HostCandidate;

/* The search for the host of one file. */
typedef struct {
    HostPool *pool;
    Arena *arena;
    Module *subject;
    BoundImage alone;
    bool is_plugin, needs_python;
    bool is_extension;       /* a Python extension, so its host is certainly Python */
    bool takes_any_python;   /* no interpreter of the right version was found */
    bool has_looked_outside; /* hosts outside the audited tree have been searched for */
    bool is_mca;             /* an MCA component or MPI profiler, so its host is an MPI library */
    VEC(HostCandidate) candidates;
    size_t programs_in_prefix;
} HostSearch;

/* Fills in the search's candidates, best first. */
void candidates_gather(HostSearch *search);
/* Returns the hosts in the innermost prefix that contains the plugin and has any, or NULL. */
const Hosts *candidates_of_prefix(const HostSearch *search);
/* Returns the hosts that other plugins in the same directory use, or NULL. */
const Hosts *candidates_of_folder(const HostSearch *search);

#define PYTHON_MARK "Py_Initialize" /* a symbol that every interpreter defines */
