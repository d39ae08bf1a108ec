/* Holds the CUDA names, fields and calls in a tree's text against the headers of one toolkit. */
#pragma once

#include "checks/predict/api_uses.h"
#include "source/view.h"

typedef struct ApiCheck ApiCheck;

/* CUDA_RELEASE is that of the headers in INCLUDE_DIRS: "13.0". */
ApiCheck *api_check_create(Sources *sources, const Strings *include_dirs, const char *cuda_release);

/* What may keep UNIT from compiling. The headers decide CUDA_VERSION and their other macros. */
ApiFaults api_check_unit(ApiCheck *check, Source *unit, const Assumptions *assumptions);
