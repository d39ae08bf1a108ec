/* The wordings that only logs have: translations, retellings, and the lines around a failure. */
#pragma once

#include "diagnose/messages/wording.h"

/* What a log shows besides diagnostics. */
typedef enum {
    CLUE_NOT_FOUND = DIAGNOSTIC_CUSTOM, /* something is not found, which may be a -lNAME */
    CLUE_RETOLD_NAME,      /* a sentence calls a name missing, which may be no symbol */
    CLUE_NO_BUILD,         /* Open MPI's --enable-mca-no-build */
    CLUE_CUDA_SOURCE,      /* a sentence speaks of CUDA sources */
    CLUE_DEFINITION,       /* a linker hints at a like name that is defined */
    CLUE_LOCAL_STUBS,      /* nvcc warns that it keeps kernel templates to their own file */
    CLUE_NO_RULE,          /* make misses a file, which may be a library */
    CLUE_PROBE,            /* configure or CMake tries something out */
    CLUE_CONFIGURED,       /* and went on to succeed */
    CLUE_CONFIGURE_FAILED, /* or gave up */
    CLUE_ERROR,            /* some program reports an error */
    CLUE_STOPPED,          /* the build or the job stopped */
} Clue;

Wordings log_wordings(void);
