/* The location and the MCA parameters of an Open MPI installation. */
#pragma once

#include "checks/toolchain/state.h"

typedef struct {
    const char *value;  /* NULL if it is not set */
    const char *origin; /* "OMPI_MCA_pml=^ucx", or "pml = ^ucx in FILE" */
} McaSetting;

/*
 * Returns the directory above WRAPPER's bin directory if Open MPI is installed there, and otherwise
 * NULL.
 */
const char *open_mpi_prefix(Arena *arena, const char *wrapper);

/*
 * Returns the parameter NAME from the environment, the user's file or the installation's file, in
 * that order.
 */
McaSetting mca_setting(const Toolchain *tools, const char *name);
/*
 * Whether a list such as "ucx,ob1" or "^ucx" allows NAME. A null or empty list allows everything.
 */
bool selection_allows(Arena *arena, const char *list, const char *name);
