/* The wordings that only logs have: translations, retellings, and the lines around a failure. */
#pragma once

#include "diagnose/messages/wording.h"

Wordings log_patterns(void);
