/* What the real linker has refused, for other reasons than an undefined symbol. */
#pragma once

#include "checks/predict/scope.h"

/* The links that failed or could not be tried, unless REFERENCES tell why. */
void report_failed_links(const LinkGraph *graph, const OpenReferences *references);
