/* Helpers for faults in files that came from a package, which the user cannot rebuild. */
#pragma once

#include "diagnose/rules/rule.h"

/* Returns whether PATH, which may be NULL, looks like a file from a vendor or a package. */
bool is_installed(const RuleContext *context, const char *path);
/*
 * If FAULT is an undefined symbol in such a file, returns CONCLUSION with fixes that need no
 * source. Otherwise returns CONCLUSION unchanged.
 */
Conclusion adapt_to_installed_file(const RuleContext *context, const Fault *fault,
                                   Conclusion conclusion);

/*
 * Returns whether conda's linker was given LIBRARY from the system. That linker has its own
 * sysroot, so it does not find the library's dependencies.
 */
bool is_system_library_under_conda(const RuleContext *context, const char *library);
Conclusion conda_linker_conclusion(Arena *arena, const char *library);
