/* What the units of a whole build, and the text of its tree, add to the diagnosis of one step. */
#pragma once

#include "checks/link/analysis.h"
#include "checks/predict/configured/built_files.h"
#include "checks/predict/needed_parts.h"

TreeKnowledge evidence_for_links(BuiltFiles *built);
BuildFacts evidence_for_flags(BuiltFiles *built);
