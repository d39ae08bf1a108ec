/* CUDA version numbers, which are encoded as in CUDART_VERSION: 12060 is version 12.6. */
#pragma once

#include "base/str.h"

/* Returns "12.6" for 12060. */
const char *release_name(Arena *arena, unsigned release);
/* Returns 12060 for "12.6", and 13000 for "13". Text after the minor version is ignored. */
unsigned release_number(const char *name);
/* Returns the CUDART_VERSION that HEADER, the text of cuda_runtime_api.h, defines, or else 0. */
unsigned release_in_header(const char *header);
