/* Finds the uses of the CUDA API in a unit that the toolkit's headers would reject. */
#pragma once

#include "source/preprocessor/preprocess.h"

typedef struct {
    const char *name; /* as api_history() takes it: "NAME", "TYPE.FIELD" or "FUNCTION()" */
    Token place;
} ApiUse;

typedef VEC(ApiUse) ApiUses;

/* The system headers of UNIT must be the headers of the toolkit, whose version is RELEASE. */
ApiUses api_uses_refused(Arena *arena, const Preprocessed *unit, const char *release);
