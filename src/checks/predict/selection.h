/* The parts of a tree that --only names. */
#pragma once

#include "checks/predict/tree.h"
#include "source/sources.h"

typedef struct {
    const Tree *tree;
    Strings paths; /* from the top of the tree */
    Strings components;
} Selection;

/* Each of NAMES is a file, a folder or a component, and must have a source. None selects all. */
bool selection_create(const Tree *tree, const Sources *sources, const Strings *names,
                      Selection *selection, Error *error);

/* PATH is absolute, or from the top of the tree. */
bool selection_has(const Selection *selection, const char *path);
