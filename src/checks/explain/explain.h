/* cuda-probe explain: from a pasted log to findings. Nothing is run. */
#pragma once

#include "checks/check.h"

/*
 * PATH is NULL for standard input, and ENCODING, a name for iconv, is NULL for the usual ones.
 * False if the log cannot be read, or is empty.
 */
bool explain(const Check *check, const char *path, const char *encoding, Error *error);
