/* The state that every kind of prediction shares: the tree, its sources and --only. */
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
    Sources *sources; /* this and `automake` are NULL until prediction_read_text() */
    Automake *automake;
    Selection selection;
} Prediction;

/* Sets the selection from REQUEST, and reads the sources if they are needed from the start. */
bool prediction_select(Prediction *prediction, const PredictRequest *request, Error *error);

/* Reads the sources and Makefile.am files, if not yet read, and marks CUDA-only sources. */
void prediction_read_text(Prediction *prediction);

/* Returns the header that an #include names. Some trees include cuda.h through a macro. */
const char *included_header(const char *name, bool is_macro);
bool sources_include_cuda(const Sources *sources);

/* Returns the options that the tree's configure script supports, reading them on first use. */
const ConfigureOptions *prediction_options(const Prediction *prediction);

/* Returns how a Makefile.am lists PATH, which is in the source or build directory, or NULL. */
const Listing *prediction_listing(const Prediction *prediction, const char *path);

/* Returns the sources that define NAME. The one whose path is closest to USER comes first. */
SourceList prediction_definers(const Prediction *prediction, const char *name, const char *user);
