/* One compile or link that a build runs. */
#pragma once

#include "command/command_line.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    Arena *arena; /* its own, since most steps are forgotten as soon as they succeed */
    Strings argv, environment;
    const char *dir;
    CommandLine line;
    const char *output;   /* absolute; "" if it is unknown */
    const char *target;   /* what the Libtool around it was asked for; else the output */
    const char *messages; /* the file, pipe or terminal that its standard error goes to */
    int64_t started_at;   /* as path_modified() counts */
    bool took_shortcut;   /* by a shortcut, so that its own command did not run */
} BuildStep;

typedef VEC(const BuildStep *) BuildSteps;

/* The step that the stopped process PID is about to run with ARGV in DIR, all in ARENA; or NULL. */
BuildStep *step_of_process(Arena *arena, pid_t pid, const Strings *argv, const char *dir);

/* Whether it only asks what works here, as those of configure, CMake and Meson do. */
bool step_is_probe(const BuildStep *step);
bool step_links(const BuildStep *step);
/* Whether its folder is still there, and the files that it was given are not. */
bool step_inputs_were_removed(const BuildStep *step);
