/* One run of a configure step, as the diagnosis and the search for remedies know it. */
#pragma once

#include "core/engine.h"
#include "project/configure_line.h"
#include "project/options.h"
#include "system/toolkit.h"

typedef struct {
    const Context *context;
    Engine *engine;
    ConfigureKind kind;
    Strings arguments;        /* with any NAME=VALUE that its command line has set */
    ConfigureOptions options; /* those that it is known to take */
    const char *source_dir;   /* NULL if only a log is at hand, which may be of another machine */
    bool runs_nothing;        /* no compiler may be asked */
} ConfigureStep;

/* The path that one of ARGUMENTS gives for CUDA or nvcc, or NULL. */
const char *cuda_path_in(const Strings *arguments);
/* Whether ARGUMENT tells a configure step to use CUDA, or where it is. */
bool is_cuda_argument(const char *argument);

/* The toolkit at that path, or NULL. */
const Toolkit *toolkit_named_in(const Context *context, const Strings *arguments);

/* The toolkit that its arguments name, or if they name none, the usual one; or NULL. */
const Toolkit *step_toolkit(const ConfigureStep *step);
/* Those that the nvcc of that toolkit builds for, oldest first; none if that is not known. */
Strings step_architectures(const ConfigureStep *step);
/* The value that OPTION has from the arguments, or else by default; or NULL. */
const char *step_value(const ConfigureStep *step, const char *option);
const ConfigureOption *step_option(const ConfigureStep *step, const char *name);
