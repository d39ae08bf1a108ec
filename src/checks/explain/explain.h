/* cuda-probe explain: turns a log into findings. */
#pragma once

#include "checks/check.h"

/*
 * PATH is NULL for standard input. ENCODING is a name for iconv, or NULL to detect it. Returns
 * false if the log cannot be read or is empty.
 */
bool explain(const Check *check, const char *path, const char *encoding, Error *error);
