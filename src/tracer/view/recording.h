/* The files that some processes looked up and wrote, from which a cache learns what to key on. */
#pragma once

#include "tracer/view/overlay.h"

#include <time.h>

/* A zeroed one is stopped. */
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
 * The inputs, each with its fingerprint, as query.h has them. Files that were looked up and not
 * found are among them. False if one has changed since the start.
 */
bool recording_inputs(const Recording *recording, Overlay *overlay, Arena *arena, Buffer *inputs);
/* The paths of the regular files that were written and are still there. */
Buffer recording_outputs(const Recording *recording, Arena *arena);

/* Whether each of the INPUTS of some earlier recording has the same fingerprint now. */
bool inputs_unchanged(Overlay *overlay, const Strings *inputs, const LookupOptions *options);
