/* The hosts that could give a plugin what it lacks. Each name votes for those that have it. */
#pragma once

#include "checks/audit/host_pool.h"

typedef struct {
    Host *host;
    size_t order;
    size_t prefix_length; /* the length of its prefix if the plugin lies in there, else 0 */
    size_t votes;         /* the unbound names that it has, in itself or in its libraries */
    size_t own_votes;     /* those in itself */
    size_t last_voter;
    bool has_python;
} HostCandidate;

typedef struct {
    HostPool *pool;
    Arena *arena;
    Module *subject;
    BoundImage alone;
    bool is_plugin, needs_python;
    bool is_extension;       /* so that Python is its host for certain */
    bool takes_any_python;   /* there is none of its release */
    bool has_looked_outside; /* for hosts around the audited tree */
    bool is_mca;             /* or a profiler: at any rate, its host is a library of MPI's */
    VEC(HostCandidate) candidates;
    size_t programs_in_prefix;
} HostSearch;

/* Fills in the search's candidates, the most promising first. */
void candidates_gather(HostSearch *search);
/* The hosts of the innermost prefix around the plugin that has any, or NULL. */
const Hosts *candidates_of_prefix(const HostSearch *search);
/* Those that other plugins of its folder use, or NULL. */
const Hosts *candidates_of_folder(const HostSearch *search);

#define PYTHON_MARK "Py_Initialize" /* what every interpreter defines */
