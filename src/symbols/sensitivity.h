/* What a project's own text says that would make a cheaper compile give another answer. */
#pragma once

#include "symbols/memo.h"

/* That of the project's own files among PATHS, which SOURCE's compile reads. For any thread. */
unsigned files_sensitivity(Memo *known, Arena *arena, const Strings *roots, const char *source,
                           const Strings *paths);
