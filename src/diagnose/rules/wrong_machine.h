/* A file is built for another processor, word size or system than the link. */
#pragma once

#include "diagnose/rules/rule.h"

/* The conclusion for LIBRARY, which is what WORD gives the link of the evidence. */
Conclusion library_for_another_machine(const RuleContext *context, const char *word,
                                       const Binary *library);
