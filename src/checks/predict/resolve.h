/* Resolves every planned link as far as its inputs are known, and finds the references left open.
 */
#pragma once

#include "checks/predict/scope.h"

/*
 * Where a target has been tried as it is now, the real linker's word replaces the model's. The
 * result and each target's resolution live in ARENA.
 */
OpenReferences resolve_targets(LinkGraph *graph, Arena *arena);
