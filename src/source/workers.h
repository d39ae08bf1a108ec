/* The memory that a thread needs for a unit, which is kept from one unit to the next. */
#pragma once

#include "source/parser/parse.h"

typedef struct {
    Arena *arena;
    Preprocessor *preprocessor;
    Parser *parser;
} Worker;

typedef struct Workers Workers;

Workers *workers_create(Arena *arena);

/* For any thread. */
Worker workers_take(Workers *workers);
/* UNIT is the last that it has preprocessed, which is void afterwards. */
void workers_give_back(Workers *workers, Worker worker, const Preprocessed *unit);
