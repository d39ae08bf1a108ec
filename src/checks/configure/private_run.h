/* Runs a configure command in a private view, and saves its files for the views of the build. */
#pragma once

#include "checks/configure/review.h"
#include "project/project.h"
#include "tracer/private_view.h"

typedef struct {
    const Check *check;
    const ConfigureLine *line;
    /* Called inside the view if the step succeeds and keeps every requested feature. */
    bool (*passed)(void *data, Error *error);
    void *data;
    FileEdits edits; /* applied to the sources before the step runs */
    /* The remaining members are results. */
    ConfigureReview review;
    const char *saved_dir; /* for ViewFolders.start_from; NULL unless the step passed */
} PrivateConfigure;

/* Runs the step and reports its faults or why it is unchecked. Returns false if it cannot start. */
bool configure_privately(PrivateConfigure *run, Error *error);
