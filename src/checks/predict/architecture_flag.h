/* The option with which a tree's own configure is told which GPUs to build for. */
#pragma once

#include "checks/predict/prediction.h"

/*
 * That option, for the package of the source at PATH, set to the NUMBERS of architectures ("80")
 * as it spells them; to the last alone if it takes no list. NULL if there is no such option.
 */
const char *architecture_flag(const Prediction *prediction, const char *path,
                              const Strings *numbers);
