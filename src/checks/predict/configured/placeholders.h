/* Handles the effects of units that have only an empty placeholder, as with --quick and --only. */
#pragma once

#include "checks/build/loading.h"
#include "checks/predict/configured/recompile.h"
#include "checks/predict/prediction.h"
#include "runner/run.h"

/* Sets external_cause on each failure that a placeholder may have caused. Returns true if any. */
bool mark_placeholder_failures(Arena *arena, const BuildResult *result);

/* Marks every unit that has a placeholder for a recompile. */
void recompile_placeholders(Recompiles *recompiles);
/*
 * Marks the placeholder units whose sources define a symbol that the selected units lack. If
 * symbols are lacking but no source defines them, marks all placeholder units. UNDEFINED_NAMES are
 * the symbols that the links left undefined.
 */
void recompile_definers(Recompiles *recompiles, const Prediction *prediction,
                        const Map *undefined_names, const ProductAudit *audit);
