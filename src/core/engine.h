/*
 * The engine compares large lists of symbol names: it finds exact matches, and the nearest names by
 * edit distance. Its results are the same on the CPU and on a GPU.
 */
#pragma once

#include "base/context.h"
#include "core/names.h"

/* The values of --backend. */
typedef enum { BACKEND_AUTO, BACKEND_CPU, BACKEND_GPU } Backend;

typedef struct Engine Engine;

/*
 * Returns an engine that lives as long as the context's arena, for use by one thread at a time.
 * Fails, with NULL, only if BACKEND is BACKEND_GPU and there is no usable GPU.
 */
Engine *engine_open(const Context *context, Backend backend, Error *error);

/*
 * Returns an array that has, for each reference, the index of the first definition with the same
 * name in the reference's scope, or NO_MATCH. If SCOPES is NULL, every definition is in scope.
 */
uint32_t *engine_match(Engine *engine, Arena *arena, const Names *references,
                       const Names *definitions, const Scopes *scopes);

/*
 * Returns an array that has, for each query, the index of the candidate with the least edit
 * distance, or NO_MATCH if that distance exceeds a quarter of the query's length. The first
 * candidate wins a tie. Tags are ignored.
 */
uint32_t *engine_nearest(Engine *engine, Arena *arena, const Names *queries,
                         const Names *candidates);

/* Announces the size of a coming engine_nearest(), so that a GPU can start in the meantime. */
void engine_expect_nearest(Engine *engine, size_t queries, size_t candidates);

/* Returns the error if the GPU failed and the CPU finished its work, or else NULL. */
const char *engine_gpu_failure(Engine *engine);

/* Returns the GPU architectures of the embedded kernels, or NULL in a build without nvcc. */
const char *engine_gpu_support(void);
