/* Describes one run of a configure step, for its diagnosis and for the search for remedies. */
#pragma once

#include "core/engine.h"
#include "project/configure_line.h"
#include "project/options.h"
#include "system/toolkit.h"

typedef struct {
    const Context *context;
    Engine *engine;
    ConfigureKind kind;
    Strings arguments;        /* including the NAME=VALUE settings of its command line */
    ConfigureOptions options; /* the options that it is known to accept */
    const char *source_dir;   /* NULL if there is only a log, perhaps from another machine */
    bool runs_nothing;        /* no compiler may be run for the diagnosis */
} ConfigureStep;

/* Returns the path that one of ARGUMENTS gives for CUDA or nvcc, or NULL. */
const char *cuda_path_in(const Strings *arguments);
/* Returns whether ARGUMENT tells a configure step to use CUDA, or where CUDA is. */
bool is_cuda_argument(const char *argument);

/* Returns the toolkit at cuda_path_in(ARGUMENTS), or NULL. */
const Toolkit *toolkit_named_in(const Context *context, const Strings *arguments);

/* Returns the toolkit that the step's arguments name, or else the default one. May be NULL. */
const Toolkit *step_toolkit(const ConfigureStep *step);
/* Returns the architectures that the step's nvcc supports, oldest first; none if unknown. */
Strings step_architectures(const ConfigureStep *step);
/* Returns the value of OPTION from the arguments, or else its default, or else NULL. */
const char *step_value(const ConfigureStep *step, const char *option);
const ConfigureOption *step_option(const ConfigureStep *step, const char *name);
