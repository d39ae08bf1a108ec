/* Reads and writes the option that tells a project's configure step which GPUs to build for. */
#pragma once

#include "project/options.h"

bool is_architecture_option(const char *name);

/* Returns the architectures that the value of ARGUMENT names, as "sm_80" or "compute_80". */
Strings architectures_in(Arena *arena, const char *argument);

/*
 * Returns the numbers of those NAMES that are among nvcc's ACCEPTED architectures. If none is,
 * returns the accepted number that is nearest to the first name.
 */
Strings architectures_to_keep(Arena *arena, const Strings *names, const Strings *accepted);

/*
 * Returns an argument that selects the architectures NUMBERS ("80"), or NULL if OPTIONS has no such
 * option for the package that contains PATH. The numbers are spelled as the option expects. If it
 * does not take a list, only the last number is used.
 */
const char *architecture_flag(Arena *arena, const ConfigureOptions *options, const char *path,
                              const Strings *numbers);

/*
 * Returns VALUE without the architectures that are not ACCEPTED. VALUE is a list such as "61;80",
 * or nvcc's flags. Returns NULL unless it is such a list and contains REFUSED.
 */
const char *architectures_without(Arena *arena, const char *value, const char *refused,
                                  const Strings *accepted);
