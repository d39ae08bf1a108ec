/* What the linker's model is shown of each unit: its object, or else what its text promises. */
#pragma once

#include "checks/predict/graph.h"

/* Shows the units that have been compiled since, and the text of the others. */
void objects_refresh(LinkGraph *graph);

/* Takes it on trust that OBJECT, which is not compiled, will define NAME. */
void object_assume(LinkGraph *graph, PlannedObject *object, const char *name);
/* Whether its text promises this definition, or else this need. */
bool object_expects(const PlannedObject *object, const char *name, bool is_defined);
/*
 * Whether compiles of other units have shown that the text misleads about OBJECT's need of NAME,
 * as it does about a system header's macro.
 */
bool need_is_refuted(const LinkGraph *graph, const PlannedObject *object, const char *name);

/* Whether SYMBOL stands for a C++ name, of which the text does not tell how it will be mangled. */
bool is_unmangled(const char *symbol);
const char *unmangled(Arena *arena, const char *identifier);
/* The name as the source spells it. */
const char *identifier_of(Arena *arena, const char *symbol);
