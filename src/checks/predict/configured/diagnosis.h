/* The report on a build that has been run in a private view. For the thread in that view. */
#pragma once

#include "checks/predict/configured/build_loop.h"
#include "checks/predict/configured/built_files.h"

/* The diagnosis of the failures of ROUNDS, which may still be running. It must not be moved. */
typedef struct {
    Rounds *rounds;
    BuiltFiles built;
    TreeKnowledge knowledge;
    Reporter reporter;
    Failures failures;
} Verdict;

void verdict_start(Verdict *verdict, Rounds *rounds);

/* RACES are the titles of the steps that have failed only while several jobs ran. */
void verdict_report(Verdict *verdict, const Strings *races);
