/* Callbacks that let the diagnosis of one step use the whole build and the sources of its tree. */
#pragma once

#include "checks/link/analysis.h"
#include "checks/predict/configured/built_files.h"
#include "checks/predict/needed_parts.h"

BuildHooks evidence_for_links(BuiltFiles *built);
BuildFacts evidence_for_flags(BuiltFiles *built);
