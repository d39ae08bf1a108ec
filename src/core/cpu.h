/* The back end on CPU threads. */
#pragma once

#include "core/search.h"

void cpu_match(unsigned jobs, const Names *references, const Names *definitions,
               const Scopes *scopes, uint32_t *answers);

/* Stops, and returns false, before a round that promises to take more than PATIENCE seconds. */
bool cpu_nearest(unsigned jobs, Search *search, double time_budget);

/* An estimate, from 0 to 1, of how many of the longer queries have no candidate close by. */
double cpu_far_fraction(unsigned jobs, const Search *search);
