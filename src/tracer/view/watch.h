/* Tells cuda-probe's threads when files that they have cached, such as headers, have changed. */
#pragma once

#include "tracer/view/provenance.h"

/* A zeroed Watch watches nothing. */
typedef struct {
    unsigned long generation;
    VEC(Node *) written; /* the watched files that a recipe has written */
} Watch;

/* Watches NODE, which may be absent, and its ancestors. RECIPE looked it up, and may be NULL. */
void watch_add(Watch *watch, Overlay *overlay, Node *node, const ViewRecipe *recipe);

/* Returns a number that increases whenever a watched file has changed. */
unsigned long watch_generation(Watch *watch, Overlay *overlay);

/* Whether make has waited for the writer of each watched file before it started RECIPE. */
bool watch_is_race_free_for(const Watch *watch, const ViewRecipe *recipe);
