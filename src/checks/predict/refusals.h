/* What the real tools have refused, for other reasons than an undefined symbol. */
#pragma once

#include "checks/predict/scope.h"

/* The units that did not compile. */
void report_failed_units(const LinkGraph *graph);
/* The links that failed or could not be tried, unless REFERENCES tell why. */
void report_failed_links(const LinkGraph *graph, const OpenReferences *references);
