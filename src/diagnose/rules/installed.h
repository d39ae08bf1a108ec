/* The file that needs a name may have come in a package, which its reader cannot rebuild. */
#pragma once

#include "diagnose/rules/rule.h"

/* PATH may be NULL. */
bool is_installed(const RuleContext *context, const char *path);
/* CONCLUSION, with fixes that need no source if the fault is a symbol that such a file needs. */
Conclusion for_installed_user(const RuleContext *context, const Fault *fault,
                              Conclusion conclusion);
