/* cuda-probe link: runs a link, and if it fails, finds out why and which command works. */
#pragma once

#include "checks/check.h"

/*
 * Runs ARGV and sets its exit STATUS. With IS_TRANSPARENT the command keeps our standard output,
 * which is otherwise reserved for the report. Returns false if the command cannot be started.
 */
bool check_link(const Check *check, const Strings *argv, bool is_transparent, int *status,
                Error *error);
