/* Chooses the links on which the real linker must have the last word, and has it speak. */
#pragma once

#include "checks/predict/scope.h"
#include "checks/predict/stand_ins.h"

/*
 * Takes the next step: asks for the objects and inputs that the chosen links lack, or tries them.
 * Of the OPEN references, only the REAL ones are put to the linker.
 * False if there is nothing more to learn. With TRIES_ALL every link is chosen.
 */
bool verify_links(StandIns *stand_ins, const OpenReferences *open, const OpenReferences *real,
                  bool tries_all);

/* A file of the tree that TARGET's link lacks, and that could not be made here; or NULL. */
const char *unobtainable_input(const LinkGraph *graph, const LinkTarget *target);
