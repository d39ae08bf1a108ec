/* Records the files that a group of processes looks up and writes, for the keys of the cache. */
#pragma once

#include "tracer/view/overlay.h"

#include <time.h>

/* A zeroed recording is stopped. */
typedef struct {
    Arena *arena; /* NULL while it is stopped */
    struct timespec start;
    Map inputs, outputs; /* from paths to nodes */
} Recording;

void recording_start(Recording *recording);
void recording_stop(Recording *recording);

void recording_add_input(Recording *recording, Node *node);
void recording_add_output(Recording *recording, Node *node);

/*
 * Appends each input with its fingerprint, in the format of query.h. Files that were looked up and
 * not found are inputs too. Returns false if an input has changed since the recording started.
 */
bool recording_inputs(const Recording *recording, Overlay *overlay, Arena *arena, Buffer *inputs);
/* Returns the paths of the regular files that were written and still exist. */
Buffer recording_outputs(const Recording *recording, Arena *arena);

/* Whether each of the INPUTS of some earlier recording has the same fingerprint now. */
bool inputs_unchanged(Overlay *overlay, const Strings *inputs, const LookupOptions *options);
