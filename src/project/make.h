/* Asks the tree's own make, in the mirror: for its plan, and for the files that it generates. */
#pragma once

#include "project/mirror.h"
#include "project/plan.h"

typedef struct {
    const Context *context;
    Mirror *mirror;
    Plan *plan;
    const char *failure; /* why the plan is incomplete, or NULL */
    bool is_automake;
    Map attempts; /* from the path of each goal that was asked for, to make's diagnostic or NULL */
} Make;

typedef VEC(const Goal *) Goals;

/* NULL if make could not be run at all. */
Make *make_plan(const Context *context, Mirror *mirror, const char *build_dir, Error *error);

/* The goal that would provide the missing file at PATH, if it has not been tried yet; or NULL. */
const Goal *make_pending_goal(const Make *make, const char *path);
/* The same for a file called NAME that is no target, but a by-product that some recipe names. */
const Goal *make_goal_naming(const Make *make, const char *name);
/* Runs the recipes of GOALS. What they fail to make stays missing. */
void make_generate(Make *make, const Goals *goals);
/* Why the file at PATH is missing. */
const char *make_excuse(const Make *make, const char *path);
