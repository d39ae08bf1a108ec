/* The options of one prediction. */
#pragma once

#include "project/project.h"

/* The default, --quick and --all. */
typedef enum { DEPTH_USUAL, DEPTH_QUICK, DEPTH_ALL } Depth;

/* Only `dir` is required. Zero is the default for every other member. */
typedef struct {
    const char *dir;
    Strings configure_args; /* the arguments after "--", for configure or for make */
    FileEdits edits;        /* applied to the sources inside the private view */
    Strings only;           /* the files, directories and components to check; empty for all */
    Depth depth;
    bool skips_cache;
    unsigned cache_mib;  /* 0 for the default size */
    bool runs_configure; /* --configure: run configure with configure_args before the build */
    bool skips_search;   /* do not try other configure arguments if those fail */
    bool is_trial; /* we are testing our own patch or configure line, so print no early errors */
    const char *configured_state; /* the saved files of a private configure step, or NULL */
} PredictRequest;
