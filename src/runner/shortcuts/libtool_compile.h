/* libtool --mode=compile, with one compile where Libtool makes two. */
#pragma once

#include "runner/shortcuts/libtool_script.h"
#include "symbols/compile.h"

ShortcutResult libtool_compile(UnitCompiler *compiler, const CommandSetting *exec,
                               const LibtoolCall *call, Error *error);
