/* The parts of a tree that --only selects. */
#pragma once

#include "checks/predict/tree.h"
#include "source/sources.h"

typedef struct {
    const Tree *tree;
    Strings paths; /* relative to the top of the tree */
    Strings components;
} Selection;

/*
 * Each of NAMES is a file, directory or component; an empty list selects everything. Returns false
 * if a name matches no source.
 */
bool selection_create(const Tree *tree, const Sources *sources, const Strings *names,
                      Selection *selection, Error *error);

/* PATH is absolute, or relative to the top of the tree. */
bool selection_has(const Selection *selection, const char *path);
