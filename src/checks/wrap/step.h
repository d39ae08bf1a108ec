/* One compile or link that a build has run. */
#pragma once

#include "checks/link/analysis.h"

#include <sys/types.h>

typedef struct {
    Arena *arena; /* its own, since most steps are forgotten as soon as they succeed */
    pid_t pid;
    Strings argv, environment;
    const char *dir;
    CommandLine line;
    const char *output;   /* absolute; "" if it is unknown */
    const char *messages; /* the file, pipe or terminal that its standard error goes to */
} BuildStep;

/* The step that the stopped process PID is about to run with ARGV, all in ARENA; or NULL. */
BuildStep *step_of_process(Arena *arena, pid_t pid, const Strings *argv);

/* Whether it only asks what works here, as those of configure, CMake and Meson do. */
bool step_is_probe(const BuildStep *step);
bool step_links(const BuildStep *step);
/* Whether its folder is still there, and the files that it was given are not. */
bool step_inputs_were_removed(const BuildStep *step);
/* "linking app in build/src". */
const char *step_title(Arena *arena, const BuildStep *step);

/*
 * Why it failed, or with UNRESOLVED, why its output lacks those names. This enters the step's
 * folder and takes on its environment for the while.
 */
LinkAnalysis step_analyze(const Check *check, const BuildStep *step, const Strings *unresolved);
