/* What follows from units that were not compiled, under --quick or --only. */
#pragma once

#include "checks/build/loading.h"
#include "checks/predict/configured/recompile.h"
#include "checks/predict/prediction.h"
#include "runner/run.h"

/* Gives a hindrance to each failure that a placeholder may have caused. True if there is one. */
bool excuse_placeholder_failures(Arena *arena, const BuildResult *result);

/* For --only. Each says whether it has promoted a unit. */
bool promote_placeholders(Promotions *promotions);
/*
 * Those that may define what the selected units lack: first by their text, and then all. OPEN_NAMES
 * are what the links have left undefined.
 */
bool promote_definers(Promotions *promotions, const Prediction *prediction, const Map *open_names,
                      const ProductAudit *audit);
