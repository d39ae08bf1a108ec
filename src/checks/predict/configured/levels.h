/* Chooses the initial CompileLevel of each unit. recompile.h may raise it later. */
#pragma once

#include "checks/predict/unconfigured/unconfigured.h"
#include "command/command_line.h"
#include "symbols/units.h"

typedef struct {
    Depth depth;
    bool is_first_pass; /* only preprocess C++ and CUDA, so that cheap errors show first */
    const Prediction *prediction; /* for --quick, its sources must have been read */
    /* The remaining members are for --quick. */
    pthread_mutex_t lock;
    bool is_tree_small, has_sought_toolkit;
    unsigned spent, suspects;
    Map covered, chosen;
    UnitReader *api_reader;   /* checks units against the toolkit's headers; NULL without one */
    SourceAnalysis *analysis; /* NULL until a unit of a large tree needs the real compiler */
} LevelPolicy;

LevelPolicy *level_policy_create(const Prediction *prediction, Depth depth, bool is_first_pass);

/* Implements UnitCompiler.choose_level. */
CompileLevel level_policy_choose(LevelPolicy *policy, const Unit *unit, const CommandLine *line,
                                 bool may_parse);
