/* How much is done for each unit, before any failure has asked for more. */
#pragma once

#include "checks/predict/unconfigured/unconfigured.h"
#include "command/command_line.h"
#include "symbols/units.h"

typedef struct {
    Depth depth;
    bool is_first_pass;           /* FIRSTPASS */
    const Prediction *prediction; /* with its text read, for POLICY_QUICK */
    /* The rest is for POLICY_QUICK. */
    pthread_mutex_t lock;
    bool is_tree_small, has_sought_toolkit;
    unsigned spent, suspects;
    Map covered, chosen;
    UnitReader *api_reader;   /* with the toolkit, if there is one */
    SourceAnalysis *analysis; /* NULL until a unit of a large tree is left to the compiler */
} LevelPolicy;

LevelPolicy *level_policy_create(const Prediction *prediction, Depth depth, bool is_first_pass);

/* As UnitCompiler.choose_level, with an LevelPolicy for DATA. */
CompileLevel level_policy_choose(LevelPolicy *policy, const Unit *unit, const CommandLine *line,
                                 bool may_parse);
