/* Finds the broken components that cannot be disabled because the rest of the tree needs them. */
#pragma once

#include "checks/predict/prediction.h"

/* Queries that a configured tree answers from objects, and an unconfigured one from its plan. */
typedef struct {
    bool (*is_built)(const void *data, const Source *source);
    /* Optional. Returns a source outside PART whose object references a symbol in PART, or NULL. */
    const char *(*dependent)(const void *data, const char *part);
    const void *data;
} BuildFacts;

/* Tells ADVICE to keep each of PARTS that cannot be disabled, with the reason. */
void keep_needed_parts(const Prediction *prediction, const BuildFacts *facts, const Strings *parts,
                       ConfigureAdvice *advice);

/*
 * Returns true for a reference from a framework's table of components. That is not a real
 * dependency, since configure drops a disabled component from the table.
 */
bool is_registration(const char *name, const char *user_part);
