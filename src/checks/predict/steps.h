/* What one link or archiver command of the plan will make. */
#pragma once

#include "checks/predict/graph.h"

/* Parses LINK, and provides its outputs to the linker, as yet without contents. */
LinkStep *step_create(LinkGraph *graph, const Link *link);
/* Gives its archive members and its description a text. Due once every step has been created. */
void step_fill(LinkGraph *graph, LinkStep *step);
