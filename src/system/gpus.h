/* Queries the CUDA driver for this machine's GPUs. CUDA_VISIBLE_DEVICES applies. */
#pragma once

#include "base/str.h"

typedef struct {
    VEC(unsigned) sms; /* one for each GPU: 90 for sm_90 */
    unsigned release;  /* the newest CUDA version that the driver supports: 12060 for 12.6 */
} LocalGpus;

/* Loads the libcuda.so.1 at the path DRIVER, and lists its GPUs. Fails if there are none. */
bool local_gpus_find(Arena *arena, const char *driver, LocalGpus *gpus, Error *error);

/* Returns the first driver series that fully supports a CUDA version (550 for 12040), or else 0. */
unsigned driver_for_release(unsigned release);
