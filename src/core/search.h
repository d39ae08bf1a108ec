/* The state of a nearest-name search. Either back end can resume it after any round. */
#pragma once

#include "core/names.h"
#include "core/rounds.h"

typedef struct {
    /* Both are sorted by length. Each name's tag is its index in the caller's list. */
    const Name *queries, *candidates;
    uint32_t query_count, candidate_count;
    Best *best;        /* the best match so far for each query */
    uint32_t searched; /* all distances below this have been searched */
} Search;

/* Sorts the names, and drops the candidates that are too short or too long for every query. */
Search search_begin(Arena *arena, unsigned jobs, const Names *queries, const Names *candidates);
/* Stores the results in ANSWERS, in the order of the caller's queries. */
void search_answer(const Search *search, uint32_t *answers);
/* Returns the number of candidates that are shorter than LENGTH. */
uint32_t candidates_shorter_than(const Search *search, uint32_t length);

/*
 * Plans the next ROUND, split into about TASKS tasks or more. Returns false if the search is done.
 */
bool search_plan(Arena *arena, const Search *search, uint32_t tasks, Round *round);
