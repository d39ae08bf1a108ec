/* Moving names and arrays between the host and a GPU, in batches that fit its memory. */
#pragma once

#include "core/gpu.h"
#include "core/kernels.h"

/* A run of names from a longer list. */
typedef struct {
    const Name *names;
    uint32_t first, count;
    uint32_t group;       /* how many names one thread sends at a time */
    size_t *group_starts; /* in words, for each group and for the end */
} Batch;

typedef VEC(Batch) Batches;

/* The device memory that a job needs for each name, besides the name itself. */
typedef struct {
    size_t per_name, per_word;
} Overhead;

/* Cuts a list into batches, in order, that each need half of the GPU's memory at most. */
Batches gpu_split_batches(const Gpu *gpu, Arena *arena, const Name *names, size_t count,
                          Overhead overhead);

/* What is sent stays on the device for as long as the arena lives. */
DeviceNames gpu_send_names(Gpu *gpu, Arena *arena, const Batch *batch, bool with_tags);
void gpu_copy_in(Gpu *gpu, void *address, const void *memory, size_t bytes);
void *gpu_send(Gpu *gpu, Arena *arena, const void *memory, size_t bytes);

/* After a failure, each aligned word of MEMORY is either as it was, or as the device has it. */
void gpu_fetch(Gpu *gpu, void *memory, const void *address, size_t bytes);
