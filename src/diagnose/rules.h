/* Asks the rules about a fault. Private to this folder; rules/rule.h says what a rule is. */
#pragma once

#include "diagnose/rules/rule.h"

/* The answer with the strongest basis. Its `why` is NULL if no rule answers. */
Conclusion rules_conclude(const RuleContext *context, const Fault *fault);
