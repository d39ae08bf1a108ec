/* Runs the rules on a fault. Private to src/diagnose; rule.h describes the rules. */
#pragma once

#include "diagnose/rules/rule.h"

/* Returns the conclusion with the strongest basis. Its `why` is NULL if no rule applies. */
Conclusion rules_conclude(const RuleContext *context, const Fault *fault);
