/*
 * The plan's `nvcc -dlink` steps. What one defines depends on the very objects that it is given, so
 * it is run again whenever another of them has been compiled.
 */
#pragma once

#include "checks/predict/stand_ins.h"

/* Provides the output of each, empty for now. Due after the objects, and before the links. */
void device_links_provide(LinkGraph *graph);
/* Runs those that are out of date. True if units must be compiled before one can be believed. */
bool device_links_run(StandIns *stand_ins);

/* Whether the object has device code that a device link must complete. */
bool is_relocatable(const PlannedObject *object);
/* Asks for the CUDA units among OBJECTS, as planned, if TRIAL may have failed for want of their
 * code. */
bool request_device_code(const LinkTrial *trial, const PlannedObjects *objects);
