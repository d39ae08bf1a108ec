/* The former names of build.h, until their last callers have moved. */
#pragma once

#include "project/build_system.h"

typedef PlannedBuild Make;
#define make_pending_goal build_pending_goal
#define make_generate build_generate
#define make_excuse build_why_missing

static inline Make *make_plan(const Context *context, Mirror *mirror, const char *dir, Error *error)
{
    PlannedBuild *build = arena_new(context->arena, PlannedBuild);
    *build = (PlannedBuild){
        .context = context, .project = project_open(context, dir, error), .mirror = mirror};
    return build->project && build->project->system->plan(build, error) ? build : NULL;
}
