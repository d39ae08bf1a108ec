/*
 * Puts the inputs of a planned link into the mirror, where its command expects them. What has not
 * been made is a stand-in, with the same symbols and no code.
 */
#pragma once

#include "checks/predict/graph.h"

typedef struct {
    LinkGraph *graph;
    Map omitted; /* the names that no stand-in may ask for, since only text suspects them */
    Strings placed, placed_archives; /* which a real recipe must not take for made */
    size_t file_count;
} StandIns;

/* All but the tree's own shared libraries. */
bool stand_ins_place_inputs(StandIns *stand_ins, const LinkTarget *target, Error *error);
bool stand_ins_place_device_inputs(StandIns *stand_ins, const DeviceLink *link, Error *error);
/* Makes LIBRARY from the dynamic symbols that the model gives it. Those it needs must be there. */
bool stand_ins_place_library(StandIns *stand_ins, const LinkTarget *library, Error *error);
/* Makes the symlinks that the plan has for OUTPUT. */
void stand_ins_place_symlinks(StandIns *stand_ins, const char *output);

/* Moves what a trial wrote at PATH out of the mirror, and returns its new path; or NULL. */
const char *stand_ins_keep(StandIns *stand_ins, const char *path, Error *error);

void stand_ins_remove(StandIns *stand_ins);
