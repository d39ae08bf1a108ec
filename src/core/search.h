/* A search for nearest names, which either back end can take up where the other has left it. */
#pragma once

#include "core/names.h"
#include "core/rounds.h"

typedef struct {
    /* Both are sorted by length, and tagged with their places in the caller's lists. */
    const Name *queries, *candidates;
    uint32_t query_count, candidate_count;
    Best *best;        /* for each query */
    uint32_t searched; /* every distance below this has been looked for */
} Search;

Search search_begin(Arena *arena, unsigned jobs, const Names *queries, const Names *candidates);
void search_answer(const Search *search, uint32_t *answers);
uint32_t candidates_shorter_than(const Search *search, uint32_t length);

/* Plans the next round, in about TASKS tasks or more. False if no query is open. */
bool search_plan(Arena *arena, const Search *search, uint32_t tasks, Round *round);
