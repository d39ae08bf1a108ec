/* How sure it is that a candidate is a plugin's host. Only then is what it lacks a fault. */
#pragma once

#include "checks/audit/host_candidates.h"

typedef enum {
    HOST_MATCH_NONE,
    HOST_MATCH_LIKELY, /* by the folder, or by libraries that other programs have too */
    HOST_MATCH_CERTAIN,
} HostMatch;

/* REST is what the plugin lacks in the candidate's process. */
HostMatch host_match_of(const HostSearch *search, const HostCandidate *candidate,
                        const BoundImage *rest);
/* A program that the plugin takes names from speaks for the other plugins of its folder too. */
void host_match_note_folder(const HostSearch *search, const HostCandidate *candidate);

/* Whether it is an audited program of the plugin's prefix, where at most MOST can open plugins. */
bool is_program_of_prefix(const HostSearch *search, const HostCandidate *candidate, size_t most);
/* Whether it is worth trying though it has none of the names that the plugin lacks. */
bool is_host_by_location(const HostSearch *search, const HostCandidate *candidate);
bool has_mca_core(const Image *image);
