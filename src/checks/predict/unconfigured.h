/* Prediction from text alone, for a tree that has only been unpacked. */
#pragma once

#include "checks/predict/text_link.h"

void predict_unconfigured(const Prediction *prediction);

/* The names that, by the text of an Automake tree, a unit needs and nothing could define. */
typedef struct {
    TextPlan plan;
    TextLink link;
} TextFaults;

TextFaults *text_faults_find(const Prediction *prediction);
void text_faults_report(TextFaults *faults);
