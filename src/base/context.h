/* What one run of the program shares: its memory, its settings, and its voice on standard error. */
#pragma once

#include "base/progress.h"
#include "base/sandbox.h"
#include "base/str.h"

typedef struct {
    Arena *arena; /* lives as long as the run */
    Cleanup *cleanup;
    Sandbox *sandbox;
    Progress *progress; /* NULL unless standard error is a terminal */
    unsigned jobs;
    unsigned timeout_seconds; /* for each program that we run on our own account */
    bool verbose;
} Context;

/* Under --verbose, one line on standard error: a command run, or a place searched. */
void context_trace(const Context *context, const char *format, ...) PRINTF_LIKE(2);

/* As progress_update(), if there is a progress line. */
void context_progress(const Context *context, const char *activity, size_t done, size_t total);

/* A folder called NAME in the run's scratch folder, made if need be. NULL on failure. */
const char *context_scratch(const Context *context, const char *name, Error *error);
