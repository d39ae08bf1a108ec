/*
 * Asks a driver what it tells the linker besides the command's own words: start files, runtimes,
 * folders, an MPI wrapper's libraries, a distribution's --as-needed.
 */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "command/link_options.h"

/* Remembers the answers, so that a thousand links cost a few questions. For one thread. */
typedef struct {
    const Context *context;
    Map answers;
} DriverCache;

/*
 * All that the linker is asked for when LINE runs in DIR, whose inputs need not exist. Libtool's
 * .la and .lo files stay as they are, and the object of nvcc's own device link is left out. If the
 * driver does not tell, this is false and OPTIONS has what LINE itself says.
 */
bool driver_link_options(DriverCache *cache, const CommandLine *line, const char *dir,
                         LinkOptions *options, Error *error);
