/* Tells from the Makefile.am files whether a source is a test or part of an optional feature. */
#pragma once

#include "checks/predict/prediction.h"

typedef struct {
    const Prediction *prediction;
    Map uses; /* the targets that list each source, by absolute path; filled on first use */
} Features;

/* Paths are relative to the top of the tree. */

/* Returns true if PATH is used only by tests and examples. */
bool features_is_test(Features *features, const char *path);
/* Returns the configure flag that keeps PATH from being built and sets FEATURE, or returns NULL. */
const char *features_flag_without(Features *features, const char *path, const char **feature);
