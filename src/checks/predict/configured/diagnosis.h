/* Reports the result of a build that ran in a private view. Call it inside that view. */
#pragma once

#include "checks/predict/configured/build_loop.h"
#include "checks/predict/configured/built_files.h"

/* Points into itself, so it must not be moved. It can be used while the loop is still running. */
typedef struct {
    BuildLoop *loop;
    BuiltFiles built;
    BuildHooks hooks;
    Reporter reporter;
    Failures failures;
} BuildDiagnosis;

void build_diagnosis_start(BuildDiagnosis *diagnosis, BuildLoop *loop);

/* Writes the report. RACES are the titles of the steps that failed only in a parallel build. */
void build_diagnosis_report(BuildDiagnosis *diagnosis, const Strings *races);
