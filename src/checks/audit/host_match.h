/*
 * Rates the evidence that a candidate is a plugin's host. Without such evidence, the symbols that
 * the candidate lacks are not reported as faults.
 */
#pragma once

#include "checks/audit/host_candidates.h"

typedef enum {
    HOST_MATCH_NONE,
    HOST_MATCH_LIKELY, /* judged from the directory, or from libraries that others load too */
    HOST_MATCH_CERTAIN,
} HostMatch;

/* Rates CANDIDATE. REST is the result of binding the plugin in the candidate's process. */
HostMatch host_match_of(const HostSearch *search, const HostCandidate *candidate,
                        const BoundImage *rest);
/* If the plugin uses the candidate's symbols, records it as a host for the plugin's directory. */
void host_match_note_folder(const HostSearch *search, const HostCandidate *candidate);

/*
 * Returns whether the candidate is an audited program in the plugin's prefix, and at most MOST
 * programs there can open plugins.
 */
bool is_program_of_prefix(const HostSearch *search, const HostCandidate *candidate, size_t most);
/* Returns whether the candidate's location makes it worth trying even if it has no votes. */
bool is_host_by_location(const HostSearch *search, const HostCandidate *candidate);
bool has_mca_core(const Image *image);
