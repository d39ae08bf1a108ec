/* The symbol core: exact matches and nearest names, with the same results on CPU and GPU. */
#pragma once

#include "base/context.h"
#include "core/names.h"

typedef enum { BACKEND_AUTO, BACKEND_CPU, BACKEND_GPU } Backend;

typedef struct Engine Engine;

/*
 * The engine lives as long as the context's arena. NULL, with the reason, only for BACKEND_GPU
 * without a usable GPU. One thread at a time may use it.
 */
Engine *engine_open(const Context *context, Backend backend, Error *error);

/*
 * For each need, the index of the first offer of the same name in its scope, or NO_MATCH. Without
 * SCOPES, every need sees every offer.
 */
uint32_t *engine_match(Engine *engine, Arena *arena, const Names *references,
                       const Names *definitions, const Scopes *scopes);

/*
 * For each query, the index of the candidate at the least edit distance, the first one among
 * equals; NO_MATCH if that distance is more than a quarter of the query's length. Tags are ignored.
 */
uint32_t *engine_nearest(Engine *engine, Arena *arena, const Names *queries,
                         const Names *candidates);

/* Tells of such a search before its names are at hand, so that a GPU can start in the meantime. */
void engine_expect_nearest(Engine *engine, size_t queries, size_t candidates);

/* Why the GPU failed in mid-run and the CPU finished the work; NULL if it did not. */
const char *engine_gpu_failure(Engine *engine);

/* For --version: the GPU architectures built in, or NULL if it was built without nvcc. */
const char *engine_gpu_support(void);
