/* Will this source or build tree link? */
#pragma once

#include "checks/check.h"
#include "project/project.h"

typedef struct {
    const char *dir;
    Strings configure_args; /* how an Automake tree will be configured, or another one built */
    FileEdits edits;        /* to build files, as if they had been made */
    bool checks_all;        /* every symbol, and not just those that have to do with CUDA */
} PredictRequest;

bool predict(const Check *check, const PredictRequest *request, Error *error);
