/*
 * Names of components in the Modular Component Architecture (MCA) of Open MPI, PMIx and PRRTE. A
 * component is named as in configure's options: "framework-component".
 */
#pragma once

#include "base/str.h"

/*
 * Returns the component of a path under mca/FRAMEWORK/COMPONENT/, or of a file such as
 * mca_pml_bfo.so; or NULL.
 */
const char *mca_component_of_file(Arena *arena, const char *path);
/* Returns whether its framework needs exactly one component, so that it cannot be left out. */
bool mca_is_essential(Arena *arena, const char *component);
/*
 * Returns the component of a symbol such as mca_pml_bfo_send, or NULL. A symbol is weaker evidence
 * than a path, so only known frameworks count.
 */
const char *mca_component_of_symbol(Arena *arena, const char *symbol);
