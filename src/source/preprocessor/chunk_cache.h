/* Records and replays the chunks of headers, which chunk.h describes. */
#pragma once

#include "source/preprocessor/state.h"

/* Call this where a chunk may start. It replays a matching recording, or starts a new one. */
void chunk_start(Preprocessor *pp);
/* Call this at the end of each chunk. It stores the recording, if there is one. */
void chunk_end(Preprocessor *pp);
