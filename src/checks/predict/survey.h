/* What can be known of a tree without running anything. Both kinds of prediction start from it. */
#pragma once

#include "checks/check.h"
#include "checks/predict/tree.h"
#include "diagnose/diagnose.h"
#include "project/automake/automake.h"
#include "source/sources.h"

typedef struct {
    Arena *arena;
    const Check *check;
    const Tree *tree;
    Sources *sources;
    Automake *automake;
} Survey;

/* Reads the tree, and marks the sources that are built only with CUDA. */
Survey survey_tree(const Check *check, const Tree *tree);

/* How the source at PATH is listed, whether PATH is in the source or the build folder; or NULL. */
const Listing *survey_listing(const Survey *survey, const char *path);

/* Where each of a tree's own definitions of NAME lies, the nearest to USER first. */
SourceList survey_definers(const Survey *survey, const char *name, const char *user);

/* The names that sources define in the folders where UNDEFS are used. */
Strings survey_names_beside(const Survey *survey, const UnresolvedSymbols *undefs);
