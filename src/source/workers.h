/*
 * A pool of preprocessors and parsers, so that their tables are reused from one unit to the next.
 */
#pragma once

#include "source/parser/parse.h"

typedef struct {
    Arena *arena;
    Preprocessor *preprocessor;
    Parser *parser;
} Worker;

typedef struct Workers Workers;

Workers *workers_create(Arena *arena);

/* Returns an idle worker or a new one. Any thread may call this. */
Worker workers_take(Workers *workers);
/* Returns WORKER to the pool. UNIT is the last unit that it preprocessed, and becomes invalid. */
void workers_give_back(Workers *workers, Worker worker, const Preprocessed *unit);
