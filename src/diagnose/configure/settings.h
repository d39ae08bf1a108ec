/* How each kind of configure step is given a compiler's flag, or another toolkit. */
#pragma once

#include "diagnose/configure/step.h"

typedef enum {
    FLAGS_LINKER,
    FLAGS_LIBRARIES,
    FLAGS_PREPROCESSOR,
    FLAGS_C,
    FLAGS_CXX,
    FLAGS_FORTRAN,
    FLAGS_CUDA,
} FlagGroup;

/* The arguments that add FLAGS to a group, and keep what it has; none if it has those already. */
Strings settings_adding_flags(const ConfigureStep *step, FlagGroup group, const char *flags);
/* NAME=VALUE, with ITEM before the present ones of a list such as PATH; none if it is there. */
Strings settings_adding_item(const ConfigureStep *step, const char *name, const char *item,
                             const char *separator);
/* The arguments that have it use TOOLKIT, in place of any that it was given. */
Strings settings_for_toolkit(const ConfigureStep *step, const Toolkit *toolkit);
