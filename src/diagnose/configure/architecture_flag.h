/* The option with which a tree's own configure is told which GPUs to build for. */
#pragma once

#include "project/options.h"

bool is_architecture_option(const char *name);

/* The architectures that the value of one ARGUMENT names, each as "sm_80" or "compute_80". */
Strings architectures_in(Arena *arena, const char *argument);

/* The numbers of the NAMES that an nvcc with these architectures takes, or else the nearest to the
 * first. */
Strings architectures_to_keep(Arena *arena, const Strings *names, const Strings *accepted);

/*
 * That one of OPTIONS, for the package of the source at PATH, set to the NUMBERS of architectures
 * ("80") as it spells them; to the last alone if it takes no list. NULL if there is no such option.
 */
const char *architecture_flag(Arena *arena, const ConfigureOptions *options, const char *path,
                              const Strings *numbers);

/*
 * VALUE, a list of architectures such as "61;80" or nvcc's flags, with only those that an nvcc has
 * ACCEPTED. NULL unless it is such a list, and has the one that was REFUSED.
 */
const char *architectures_without(Arena *arena, const char *value, const char *refused,
                                  const Strings *accepted);
