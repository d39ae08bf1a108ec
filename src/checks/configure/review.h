/* What a configure step that has run on this machine has done, from the files that it has left. */
#pragma once

#include "checks/check.h"
#include "diagnose/configure/findings.h"
#include "runner/run.h"

/* A run of the step that we have watched. */
typedef struct {
    ConfigureKind kind;
    const char *source_dir;
    Strings arguments;  /* with any NAME=VALUE that its line has set */
    int64_t started_at; /* as path_modified() counts */
    int status;
    const BuildConsole *console; /* NULL if its output was not kept */
} WatchedStep;

typedef struct {
    ConfigureStep step; /* its kind is CONFIGURE_UNKNOWN if none has run */
    const char *build_dir;
    ConfigureFaults faults;
    bool has_stopped;
    bool is_uncertain; /* no log says that it has stopped for this fault */
    size_t test_count;
} ConfigureReview;

/* Of the step that has last run in BUILD_DIR. WATCHED may be NULL. */
ConfigureReview configure_review(const Check *check, const char *build_dir,
                                 const WatchedStep *watched);
/* Reads the step's options, unless it has some. Those of a hand-written script are the caller's. */
void review_read_options(ConfigureReview *review);
/* Adds a finding for each fault to REPORT, and to ADVICE the flags that may cure them. */
void review_report(ConfigureReview *review, Report *report, Advice *advice);

/* Whether a configure step has left the files that make or ninja needs. */
bool has_build_files(Arena *arena, const char *build_dir, ConfigureKind kind);
