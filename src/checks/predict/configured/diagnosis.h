/* The report on a build that has been run in a private view. For the thread in that view. */
#pragma once

#include "checks/predict/configured/build_loop.h"
#include "checks/predict/configured/built_files.h"

/* The diagnosis of the failures of ROUNDS, which may still be running. It must not be moved. */
typedef struct {
    BuildLoop *loop;
    BuiltFiles built;
    TreeKnowledge knowledge;
    Reporter reporter;
    Failures failures;
} BuildDiagnosis;

void build_diagnosis_start(BuildDiagnosis *diagnosis, BuildLoop *loop);

/* RACES are the titles of the steps that have failed only while several jobs ran. */
void build_diagnosis_report(BuildDiagnosis *diagnosis, const Strings *races);
