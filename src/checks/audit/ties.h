/* How sure it is that a candidate is a plugin's host. Only then is what it lacks a fault. */
#pragma once

#include "checks/audit/candidates.h"

typedef enum {
    TIE_NONE,
    TIE_LIKELY, /* by the folder, or by libraries that other programs have too */
    TIE_CLEAR,
} Tie;

/* REST is what the plugin lacks in the candidate's process. */
Tie tie_of(const HostSearch *search, const HostCandidate *candidate, const BoundImage *rest);
/* A program that the plugin takes names from speaks for the other plugins of its folder too. */
void tie_note_folder(const HostSearch *search, const HostCandidate *candidate);

/* Whether it is an audited program of the plugin's prefix, where at most MOST can open plugins. */
bool is_neighbour(const HostSearch *search, const HostCandidate *candidate, size_t most);
/* Whether it is worth trying though it has none of the names that the plugin lacks. */
bool is_placed_as_host(const HostSearch *search, const HostCandidate *candidate);
bool has_mca_core(const Image *image);
