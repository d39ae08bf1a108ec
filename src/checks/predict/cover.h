/* Picks few units that between them have many things: a greedy set cover. */
#pragma once

#include "checks/predict/units.h"

/* A zeroed one, given an arena, is empty. */
typedef struct {
    Arena *arena;
    Map keys_of; /* from a unit's number to its Candidate */
    Map covered;
} Cover;

/* Records that compiling UNIT would take care of KEY. One that is compiled or asked for has. */
void cover_add(Cover *cover, Unit *unit, const char *key);

/* Asks for units until every key is taken care of. False if none was needed. */
bool cover_request(Cover *cover);
