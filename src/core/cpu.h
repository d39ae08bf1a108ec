/* The CPU back end. JOBS is the most threads to use. */
#pragma once

#include "core/search.h"

/* Implements engine_match(). ANSWERS has one element for each reference. */
void cpu_match(unsigned jobs, const Names *references, const Names *definitions,
               const Scopes *scopes, uint32_t *answers);

/*
 * Runs the remaining rounds of SEARCH. If a round is expected to take more than TIME_BUDGET
 * seconds, it stops before that round and returns false.
 */
bool cpu_nearest(unsigned jobs, Search *search, double time_budget);

/* Estimates the fraction, from 0 to 1, of the longer queries that have no close candidate. */
double cpu_far_fraction(unsigned jobs, const Search *search);
