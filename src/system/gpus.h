/* The GPUs of this machine, as its driver lists them. CUDA_VISIBLE_DEVICES counts. */
#pragma once

#include "base/str.h"

typedef struct {
    VEC(unsigned) sms; /* one for each GPU: 90 for sm_90 */
    unsigned release;  /* the newest CUDA that the driver knows: 12060 is 12.6 */
} LocalGpus;

/* Loads and starts the libcuda.so.1 at DRIVER. False if there is no GPU to be had from it. */
bool local_gpus_find(Arena *arena, const char *driver, LocalGpus *gpus, Error *error);

/* The first driver that has all of this CUDA release: 550 for 12040. 0 if it is not known. */
unsigned driver_for_release(unsigned release);
