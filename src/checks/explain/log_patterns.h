/*
 * The message patterns that only logs need: translations, paraphrases, and the lines around a
 * failure.
 */
#pragma once

#include "diagnose/messages/pattern.h"

PatternTable log_patterns(void);
