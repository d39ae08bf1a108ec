/* Puts planned links to the real linker: the planned command, run in the mirror. */
#pragma once

#include "checks/predict/stand_ins.h"

/*
 * Tries each target for which IS_WANTED, by its number, is true, and records the result in it.
 * The libraries that they link are tried too, or stood in for.
 */
void trials_run(StandIns *stand_ins, const bool *is_wanted);

/* Runs COMMAND, a form of LINK, whose inputs must be in place. */
LinkTrial trial_run(const LinkGraph *graph, const Link *link, const char *command);
