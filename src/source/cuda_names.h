/* What the name of a macro, a conditional, a file or a folder says about CUDA. */
#pragma once

#include <stdbool.h>

bool names_cuda(const char *name);
/* The same for a macro in an #if, unless it only guards a header, as FOO_CUDA_H does. */
bool is_cuda_condition_macro(const char *macro);
/* HAVE_CUDA and CUDA_SUPPORT say only that CUDA is on; HAVE_CUDA_FABRIC asks more. */
bool names_cuda_switch(const char *macro);
/* Whether it is on without CUDA, as NO_CUDA is. */
bool names_lack_of_cuda(const char *macro);

bool is_include_guard_name(const char *macro);
