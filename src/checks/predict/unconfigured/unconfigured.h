/* Prediction from text alone, for a tree that has only been unpacked. */
#pragma once

#include "checks/predict/unconfigured/undefined.h"

void predict_unconfigured(const Prediction *prediction);

/* The names that, by the text of an Automake tree, a unit needs and nothing could define. */
typedef struct {
    BuildPlan plan;
    UndefinedNames undefined;
} SourceAnalysis;

SourceAnalysis *source_analysis_run(const Prediction *prediction, const Toolkit *toolkit);
void source_analysis_report(SourceAnalysis *analysis);
