/* What predict is asked. */
#pragma once

#include "project/project.h"

typedef enum { DEPTH_USUAL, DEPTH_QUICK, DEPTH_ALL } Depth;

/* A zeroed one, given a folder, has the defaults. */
typedef struct {
    const char *dir;
    Strings configure_args; /* how an Automake tree will be configured, or how a tree is built */
    FileEdits edits;        /* to the sources, as if they had been made */
    Strings only;           /* the files, folders and components to check; none for all */
    Depth depth;
    bool shuns_cache;
    unsigned cache_mib;  /* 0: the default */
    bool runs_configure; /* with the CONFIGURE_ARGS, before the build */
    bool keeps_line;     /* and tries no other if those fail */
    bool is_trial; /* of a patch or of our own configure line, whose errors are not the user's */
    const char *configured_state; /* what a configure step has written in its view; or NULL */
} PredictRequest;
