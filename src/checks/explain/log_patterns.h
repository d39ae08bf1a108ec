/*
 * The message patterns that only logs need: translations, paraphrases, and the lines around a
 * failure.
 */
#pragma once

#include "diagnose/messages/wording.h"

Wordings log_patterns(void);
