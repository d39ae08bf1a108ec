/* The shortcut for libtool --mode=compile. */
#pragma once

#include "runner/shortcuts/libtool_script.h"
#include "symbols/compile.h"

ShortcutResult libtool_compile(UnitCompiler *compiler, const ExecContext *exec,
                               const LibtoolCall *call, Error *error);
