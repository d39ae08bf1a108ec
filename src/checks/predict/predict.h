/* Will this source or build tree link? */
#pragma once

#include "checks/check.h"
#include "project/project.h"

typedef struct {
    const char *dir;
    Strings configure_args; /* how an Automake tree will be configured, or another one built */
    FileEdits edits;        /* to build files, as if they had been made */
    Strings only;           /* the files, folders and components to check; none for all */
    bool checks_all;        /* compile every unit, and trust no text */
} PredictRequest;

bool predict(const Check *check, const PredictRequest *request, Error *error);
