/* The file that needs a name may have come in a package, which its reader cannot rebuild. */
#pragma once

#include "diagnose/rules/rule.h"

/* PATH may be NULL. */
bool is_installed(const RuleContext *context, const char *path);
/* CONCLUSION, with fixes that need no source if the fault is a symbol that such a file needs. */
Conclusion for_installed_user(const RuleContext *context, const Fault *fault,
                              Conclusion conclusion);

/* Conda's linker has a sysroot of its own, so it does not find what a system's LIBRARY needs. */
bool meets_conda_linker(const RuleContext *context, const char *library);
Conclusion conda_linker_conclusion(Arena *arena, const char *library);
