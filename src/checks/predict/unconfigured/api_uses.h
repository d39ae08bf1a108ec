/* The places in a unit that the CUDA headers which it has included would refuse. */
#pragma once

#include "source/preprocessor/preprocess.h"

typedef struct {
    const char *name; /* as api_history() takes it: "NAME", "TYPE.FIELD" or "FUNCTION()" */
    Token place;
} ApiUse;

typedef VEC(ApiUse) ApiUses;

/* The toolkit's headers, which are of RELEASE, are the system headers of UNIT. */
ApiUses api_uses_refused(Arena *arena, const Preprocessed *unit, const char *release);
