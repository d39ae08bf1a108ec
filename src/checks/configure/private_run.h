/* Runs a configure line in a private view, and keeps what it writes for the views of the build. */
#pragma once

#include "checks/configure/review.h"
#include "project/project.h"
#include "tracer/private_view.h"

typedef struct {
    const Check *check;
    const ConfigureLine *line;
    /* Called in the view, once the step has passed and dropped nothing. */
    bool (*passed)(void *data, Error *error);
    void *data;
    FileEdits edits; /* to the sources, which are made first */
    /* The rest is set here. */
    ConfigureReview review;
    const char *saved_dir; /* for ViewFolders.start_from, if it has passed; else NULL */
} PrivateConfigure;

/* Reports the step's faults, or that it could not be checked. False if it cannot be started. */
bool configure_privately(PrivateConfigure *run, Error *error);
