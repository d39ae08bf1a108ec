/* The GPUs of this machine, as its driver lists them. CUDA_VISIBLE_DEVICES counts. */
#pragma once

#include "base/str.h"

typedef struct {
    VEC(unsigned) sms; /* one for each GPU: 90 for sm_90 */
    unsigned release;  /* the newest CUDA that the driver knows: 12060 is 12.6 */
} LocalGpus;

/* Loads and starts the libcuda.so.1 at DRIVER. False if there is no GPU to be had from it. */
bool local_gpus_find(Arena *arena, const char *driver, LocalGpus *gpus, Error *error);

/* The first driver that runs programs of this CUDA release: 525 for any of 12. 0 if not known. */
unsigned driver_for_release(unsigned release);
