/* Works out what a configure step did, from the files that it left in the build directory. */
#pragma once

#include "checks/check.h"
#include "diagnose/configure/findings.h"
#include "runner/run.h"

/* What we know about a configure step that ran under our tracer. */
typedef struct {
    ConfigureKind kind;
    const char *source_dir;
    Strings arguments;  /* includes the NAME=VALUE assignments before the command */
    int64_t started_at; /* comparable with path_modified() */
    int status;
    const BuildConsole *console; /* NULL if its output was not kept */
} WatchedStep;

typedef struct {
    ConfigureStep step; /* its kind is CONFIGURE_UNKNOWN if none has run */
    const char *build_dir;
    ConfigureFaults faults;
    bool has_stopped;
    bool is_uncertain; /* no log confirms that this fault stopped the step */
    size_t test_count;
} ConfigureReview;

/* Reviews the step that last ran in BUILD_DIR. WATCHED is NULL if we did not see it run. */
ConfigureReview configure_review(const Check *check, const char *build_dir,
                                 const WatchedStep *watched);
/* Reads the options that the step supports, if not yet read. Ignores hand-written scripts. */
void review_read_options(ConfigureReview *review);
/* Adds a finding to REPORT for each fault, and adds the flags that may fix them to ADVICE. */
void review_report(ConfigureReview *review, Report *report, ConfigureAdvice *advice);

/* Returns true if BUILD_DIR has the files that make or ninja needs. */
bool has_build_files(Arena *arena, const char *build_dir, ConfigureKind kind);
