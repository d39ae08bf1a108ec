/* libtool --mode=link for a convenience library, which is only an archive and a description. */
#pragma once

#include "runner/shortcuts/libtool_script.h"

/* False if CALL makes anything else, or has anything that we do not know. Libtool must then run. */
bool libtool_make_convenience_library(const CommandSetting *exec, const LibtoolCall *call);
