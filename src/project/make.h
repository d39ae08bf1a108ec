/* The former names of build.h, until their last callers have moved. */
#pragma once

#include "project/build.h"

typedef PlannedBuild Make;
#define make_pending_goal build_pending_goal
#define make_generate build_generate
#define make_excuse build_why_missing
