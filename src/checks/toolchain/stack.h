/* The libraries that an MPI loads below itself, and whether each has CUDA support. */
#pragma once

#include "base/str.h"

typedef enum {
    LAYER_UCX,
    LAYER_UCC,
    LAYER_LIBFABRIC,
    LAYER_GDRCOPY,
    LAYER_NCCL,
    LAYER_COUNT,
} LayerKind;

typedef struct {
    const char *path;         /* NULL if nothing of this MPI uses it */
    const char *release;      /* or NULL */
    bool has_cuda;            /* as it was built */
    const char *cuda_release; /* "12"; NULL if it calls only the driver, or does not say */
    const char *why_no_cuda;  /* why that support is absent or would not work; or NULL */
    const char *why_unused;   /* the setting that keeps it from being loaded; or NULL */
} Layer;

typedef struct {
    Layer mpi; /* of which only the members about CUDA are set */
    Layer layers[LAYER_COUNT];
} Stack;

static inline bool layer_is_loaded(const Layer *layer)
{
    return layer->path && !layer->why_unused;
}
