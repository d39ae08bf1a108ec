/* The configure step that a log shows, if it shows one. */
#pragma once

#include "checks/check.h"
#include "checks/explain/contents.h"

/* PATH is that of the log, or NULL. Adds any flags that cure its faults to the log's advice. */
void explain_configure_step(const Check *check, Log *log, const char *path);
