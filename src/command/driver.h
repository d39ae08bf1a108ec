/*
 * Finds out what a compiler driver adds to the linker's command: start files, runtime libraries,
 * search directories, an MPI wrapper's libraries, or a distribution's --as-needed.
 */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "command/link_options.h"

/* Caches the results, so that a thousand links need only a few dry runs. It is not thread-safe. */
typedef struct {
    const Context *context;
    Map answers;
} DriverCache;

/*
 * Sets OPTIONS to everything that the linker receives when LINE runs in DIR. The inputs need not
 * exist. Libtool's .la and .lo files are not expanded, and the object of nvcc's own device link is
 * omitted. If the dry run fails, it returns false and OPTIONS has only what LINE itself specifies.
 */
bool driver_link_options(DriverCache *cache, const CommandLine *line, const char *dir,
                         LinkOptions *options, Error *error);
