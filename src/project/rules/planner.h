/* Plans a build whose rules a generator has written out. The build tool itself is never run. */
#pragma once

#include "project/build.h"
#include "project/rules/rules.h"

typedef struct {
    RuleGraph *(*read)(Arena *arena, const char *dir, Error *error);
    MirrorEdit *edit; /* may be NULL */
    /*
     * Whether the rules must be generated again in the mirror though no time stamp says so. It may
     * name a file that changed in BUILD. May be NULL.
     */
    bool (*must_regenerate)(PlannedBuild *build, const RuleGraph *graph);
    const char *update_command; /* with which the user brings the build folder up to date */
} Generator;

/* As BuildSystem.plan and BuildSystem.command. */
bool rules_plan(PlannedBuild *build, const Generator *generator, Error *error);
Process rules_command(const PlannedBuild *build, const char *dir, const Strings *goals);
