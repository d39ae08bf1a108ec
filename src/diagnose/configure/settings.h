/* Spells the arguments that give each kind of configure step a compiler flag or another toolkit. */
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

/*
 * Returns the arguments that add FLAGS to GROUP and keep its current flags. The list is empty if
 * the group already has FLAGS.
 */
Strings settings_adding_flags(const ConfigureStep *step, FlagGroup group, const char *flags);
/* Returns NAME=VALUE with ITEM at the front of a list such as PATH; nothing if it has ITEM. */
Strings settings_adding_item(const ConfigureStep *step, const char *name, const char *item,
                             const char *separator);
/* Returns the arguments that make the step use TOOLKIT instead of its current one. */
Strings settings_for_toolkit(const ConfigureStep *step, const Toolkit *toolkit);
