/* A step is one compile or link that a build runs. */
#pragma once

#include "command/command_line.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    Arena *arena; /* one for each step, since most are freed as soon as they succeed */
    Strings argv, environment;
    const char *dir;
    CommandLine line;
    const char *output;   /* absolute; "" if it is unknown */
    const char *target;   /* the output of the enclosing Libtool command, or else `output` */
    const char *messages; /* the file, pipe or terminal that its standard error goes to */
    int64_t started_at;   /* comparable with path_modified() */
    bool took_shortcut;   /* its own command did not run */
} BuildStep;

typedef VEC(const BuildStep *) BuildSteps;

/* Returns the step that the stopped process PID is about to run, or NULL if it is not one. */
BuildStep *step_of_process(Arena *arena, pid_t pid, const Strings *argv, const char *dir);

/* Returns true if STEP is a feature test, such as those of configure, CMake and Meson. */
bool step_is_probe(const BuildStep *step);
bool step_links(const BuildStep *step);
/* Returns true if the step's directory still exists but all of its sources are gone. */
bool step_inputs_were_removed(const BuildStep *step);
