/*
 * Heuristics that tell from its name whether a macro, conditional, file or directory concerns CUDA.
 */
#pragma once

#include <stdbool.h>

bool mentions_cuda(const char *name);
/* Whether an #if that tests MACRO depends on CUDA. A guard such as FOO_CUDA_H does not count. */
bool is_cuda_condition_macro(const char *macro);
/*
 * Whether MACRO only says that CUDA is on or off, as HAVE_CUDA and CUDA_SUPPORT do. A test for one
 * feature, such as HAVE_CUDA_FABRIC, does not count.
 */
bool is_cuda_switch_macro(const char *macro);
/* Whether MACRO is defined when CUDA is off, as NO_CUDA is. */
bool is_no_cuda_macro(const char *macro);

bool is_include_guard_name(const char *macro);
