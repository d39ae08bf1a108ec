/* The conclusion for a library that is built for another machine than the link. */
#pragma once

#include "diagnose/rules/rule.h"

/* LIBRARY is the file that the input WORD refers to. Evidence.link must be set. */
Conclusion library_for_another_machine(const RuleContext *context, const char *word,
                                       const Binary *library);
