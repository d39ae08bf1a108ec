/* What can be known of a tree without running anything. Both kinds of prediction start from it. */
#pragma once

#include "checks/check.h"
#include "checks/predict/request.h"
#include "checks/predict/selection.h"
#include "diagnose/diagnose.h"
#include "project/automake/automake.h"
#include "source/sources.h"

#define CUDA_HEADERS                                                                               \
    "cuda.h cudaTypedefs.h cuda_runtime*.h cublas*.h cufft*.h cusparse*.h curand*.h nvml.h nccl.h"

typedef struct {
    Arena *arena;
    const Check *check;
    const Tree *tree;
    Sources *sources; /* like the next, NULL until the text is read */
    Automake *automake;
    Selection selection;
} Prediction;

/* Reads as much of the tree as REQUEST needs at once, and sets the selection. */
bool prediction_select(Prediction *prediction, const PredictRequest *request, Error *error);

/* At the first call, reads the tree and marks the sources that are built only with CUDA. */
void prediction_read_text(Prediction *prediction);

/* Some trees have configure put the path of cuda.h into a macro. */
const char *included_header(const char *name, bool is_macro);
bool sources_include_cuda(const Sources *sources);

/* Those of the tree's own configure. They are read at the first call. */
const ConfigureOptions *prediction_options(const Prediction *prediction);

/* How the source at PATH is listed, whether PATH is in the source or the build folder; or NULL. */
const Listing *prediction_listing(const Prediction *prediction, const char *path);

/* Where each of a tree's own definitions of NAME lies, the nearest to USER first. */
SourceList prediction_definers(const Prediction *prediction, const char *name, const char *user);
