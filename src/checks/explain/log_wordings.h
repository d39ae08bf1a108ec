/* The wordings that only logs have: translations, retellings, and the lines around a failure. */
#pragma once

#include "diagnose/messages/wording.h"

/* What a log shows besides diagnostics. */
typedef enum {
    MARKER_NOT_FOUND = DIAGNOSTIC_CUSTOM, /* something is not found, which may be a -lNAME */
    MARKER_RETOLD_NAME,  /* a sentence calls a name missing, which may be no symbol */
    MARKER_NO_BUILD,     /* Open MPI's --enable-mca-no-build */
    MARKER_CUDA_SOURCE,  /* a sentence speaks of CUDA sources */
    MARKER_DEFINITION,   /* a linker hints at a like name that is defined */
    MARKER_LOCAL_STUBS,  /* nvcc warns that it keeps kernel templates to their own file */
    MARKER_CONDA_LINKER, /* the linker is one of conda's */
    MARKER_NO_RULE,      /* make misses a file, which may be a library */
    MARKER_ERROR,        /* some program reports an error */
    MARKER_ERROR_CODE,   /* or a library's status, unless that is SUCCESS */
    MARKER_STOPPED,      /* the build or the job stopped */
} MarkerKind;

Wordings log_wordings(void);
