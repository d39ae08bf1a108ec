/* What follows from units that were not compiled, under --quick or --only. */
#pragma once

#include "checks/build/loading.h"
#include "checks/predict/configured/recompile.h"
#include "checks/predict/prediction.h"
#include "runner/run.h"

/* Gives a hindrance to each failure that a placeholder may have caused. True if there is one. */
bool mark_placeholder_failures(Arena *arena, const BuildResult *result);

/* For --only. Each says whether it has promoted a unit. */
void recompile_placeholders(Recompiles *recompiles);
/*
 * Those that may define what the selected units lack: first by their text, and then all. OPEN_NAMES
 * are what the links have left undefined.
 */
void recompile_definers(Recompiles *recompiles, const Prediction *prediction,
                        const Map *undefined_names, const ProductAudit *audit);
