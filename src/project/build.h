/*
 * A project's build, planned and never run whole. It lives in a mirror of the tree, where the few
 * files that must really exist are made on demand. Paths are those of the mirror.
 */
#pragma once

#include "base/process.h"
#include "project/mirror.h"
#include "project/plan.h"
#include "project/project.h"

typedef struct {
    const Context *context;
    Project *project;
    Mirror *mirror;
    Plan *plan;
    const char *failure; /* why the plan is incomplete, or NULL */
    Map attempts; /* from the path of each goal that was asked for, to why it failed, or NULL */
} PlannedBuild;

typedef VEC(const Goal *) Goals;

/* PROJECT must be configured. NULL if there is no room to work in, or no build tool to ask. */
PlannedBuild *build_plan(Project *project, Error *error);

/* The goal that would provide the missing file at PATH, if it has not been tried yet; or NULL. */
const Goal *build_pending_goal(const PlannedBuild *build, const char *path);
/* The same for a file called NAME that is no target, but a by-product that some recipe names. */
const Goal *build_goal_naming(const PlannedBuild *build, const char *name);
/* Runs the recipes of GOALS. What they fail to make stays missing. */
void build_generate(PlannedBuild *build, const Goals *goals);
/* Why the file at PATH is missing. */
const char *build_why_missing(const PlannedBuild *build, const char *path);

/* Has a shell run LINE in DIR, as the build tool would. TITLE names it in messages. */
Process build_shell(const PlannedBuild *build, Arena *arena, const char *title, const char *dir,
                    const char *line);
