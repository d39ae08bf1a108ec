/* Before configure: the compiles that the toolkit which configure will take is going to refuse. */
#pragma once

#include "checks/predict/text_plan.h"

/* Returns the release of the toolkit whose headers were read; NULL if there was no need, or none.
 */
const char *report_api_faults(const TextPlan *plan);
