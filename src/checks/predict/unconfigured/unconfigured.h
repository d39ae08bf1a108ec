/* Predicts the build of an Automake tree that has not been configured, by reading its sources. */
#pragma once

#include "checks/predict/unconfigured/undefined.h"

void predict_unconfigured(const Prediction *prediction);

/* The units of an Automake tree, and the names that they use but that nothing could define. */
typedef struct {
    BuildPlan plan;
    UndefinedNames undefined;
} SourceAnalysis;

/* --quick also uses this analysis, on a configured tree. TOOLKIT may be NULL. */
SourceAnalysis *source_analysis_run(const Prediction *prediction, const Toolkit *toolkit);
void source_analysis_report(SourceAnalysis *analysis);
