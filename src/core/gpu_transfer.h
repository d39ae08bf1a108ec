/* Copies names and arrays between the host and a GPU, in batches that fit the GPU's memory. */
#pragma once

#include "core/gpu.h"
#include "core/kernels.h"

/* A contiguous part of a list of names, which starts at index `first` of that list. */
typedef struct {
    const Name *names;
    uint32_t first, count;
    uint32_t group;       /* how many names one thread sends at a time */
    size_t *group_starts; /* each group's offset in 8-byte words, followed by the total */
} Batch;

typedef VEC(Batch) Batches;

/* The bytes of device memory that a job needs in addition to the names themselves. */
typedef struct {
    size_t per_name, per_word;
} Overhead;

/* Splits a list into consecutive batches that each need at most half of the GPU's memory. */
Batches gpu_split_batches(const Gpu *gpu, Arena *arena, const Name *names, size_t count,
                          Overhead overhead);

/* Copies a batch to the device, where it stays until the arena is destroyed. */
DeviceNames gpu_send_names(Gpu *gpu, Arena *arena, const Batch *batch, bool with_tags);
/* Copies host MEMORY to the device ADDRESS. */
void gpu_copy_in(Gpu *gpu, void *address, const void *memory, size_t bytes);
/* Copies host MEMORY into a new allocation on the device, and returns its address. */
void *gpu_send(Gpu *gpu, Arena *arena, const void *memory, size_t bytes);

/*
 * Copies from the device ADDRESS to host MEMORY. If that fails, each aligned word of MEMORY has
 * either its old value or the device's.
 */
void gpu_fetch(Gpu *gpu, void *memory, const void *address, size_t bytes);
