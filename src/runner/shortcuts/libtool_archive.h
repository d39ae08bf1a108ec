/* The shortcut for libtool --mode=link when it makes a convenience library. */
#pragma once

#include "runner/shortcuts/libtool_script.h"

/*
 * Writes the archive and the .la file. Returns false if CALL makes anything other than a
 * convenience library or has an unsupported option, in which case Libtool must run.
 */
bool libtool_make_convenience_library(const ExecContext *exec, const LibtoolCall *call);
