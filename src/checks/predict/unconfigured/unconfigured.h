/* Prediction from text alone, for a tree that has only been unpacked. */
#pragma once

#include "checks/predict/unconfigured/undefined.h"

void predict_unconfigured(const Prediction *prediction);

/* The names that, by the text of an Automake tree, a unit needs and nothing could define. */
typedef struct {
    TextPlan plan;
    TextMissing missing;
} TextFaults;

TextFaults *text_faults_find(const Prediction *prediction, const Toolkit *toolkit);
void text_faults_report(TextFaults *faults);
