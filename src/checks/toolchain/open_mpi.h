/* An installation of Open MPI: where it is, and what its settings choose. */
#pragma once

#include "checks/toolchain/state.h"

typedef struct {
    const char *value;  /* NULL if it is not set */
    const char *origin; /* "OMPI_MCA_pml=^ucx", or "pml = ^ucx in FILE" */
} McaSetting;

/* The folder above the bin/ of the WRAPPER, if Open MPI is installed there; else NULL. */
const char *open_mpi_prefix(Arena *arena, const char *wrapper);

/* From the environment, the user's file or the installation's, whichever comes first. */
McaSetting mca_setting(const Toolchain *tools, const char *name);
/* Whether a list such as "ucx,ob1" or "^ucx" lets NAME be used. NULL, like "", allows all. */
bool selection_allows(Arena *arena, const char *list, const char *name);
